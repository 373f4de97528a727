package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.MockGeminiApi.ANSWER;
import static dev.sessioncontrol.it.MockGeminiApi.USE_A_TOOL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lists, reads, resumes and deletes conversations of the real Gemini CLI. */
class GeminiIT {
  private static final String ID = "1abcdef0-0000-4000-8000-000000000000";

  /** A home with one conversation, for the tests that need not hold their own. */
  private static RealGemini original;

  @TempDir Path folder;

  private RealGemini gemini;
  private SessionControl control;

  @BeforeAll
  static void makeOriginal(@TempDir Path shared) throws Exception {
    try (RealGemini maker = new RealGemini(shared)) {
      maker.lab.environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
      maker.converse(ID, "target");
      original = maker;
    }
  }

  @BeforeEach
  void open() throws IOException {
    gemini = new RealGemini(folder);
    control = gemini.lab.control().build();
  }

  @AfterEach
  void close() {
    control.close();
    gemini.close();
  }

  private List<String> said(SessionRef ref) {
    return control.transcript(ref).messages().stream()
        .map(message -> message.role() + " " + message.text())
        .toList();
  }

  @Test
  void listsReadsResumesAndDeletes() throws Exception {
    Instant start = Instant.now();
    SessionRef ref = gemini.converse(ID, USE_A_TOOL);
    Map<Path, String> untouched = gemini.files();

    SessionPage page = control.list(SessionQuery.builder().cwd(gemini.lab.project).build());
    assertThat(page.problems()).isEmpty();
    assertThat(page.sessions()).containsExactly(control.find(ref).orElseThrow());
    SessionRow row = page.sessions().get(0);
    assertThat(row.title()).contains(USE_A_TOOL);
    assertThat(row.createdAt().orElseThrow()).isStrictlyBetween(start, row.updatedAt());
    assertThat(untouched.get(gemini.file(ID))).contains("functionResponse", "Musing");
    assertThat(said(ref)).containsExactly("ASSISTANT " + ANSWER, "USER " + USE_A_TOOL);
    assertThat(control.harnesses())
        .filteredOn(info -> info.id().equals(HarnessId.GEMINI))
        .singleElement()
        .returns(Optional.of(RealGemini.VERSION), HarnessInfo::version);
    assertThat(gemini.files()).isEqualTo(untouched);

    String resume = control.resumeCommand(ref).toShellLine();
    gemini.lab.run(Path.of("/bin/sh"), "-c", "cd / && " + resume + " -p Again").succeeded();
    assertThat(gemini.model.requests).last().asString().contains(USE_A_TOOL, "Again");
    assertThat(said(ref))
        .containsExactly(
            "ASSISTANT " + ANSWER, "USER Again", "ASSISTANT " + ANSWER, "USER " + USE_A_TOOL);
    assertThat(control.list(SessionQuery.builder().build()).sessions()).hasSize(1);

    // The copy that an upgrade leaves, a subagent and a plan go too, though the project has gone.
    Path store = gemini.chats.getParent();
    Path old = Files.createDirectories(store.resolveSibling("0f".repeat(32) + "/chats"));
    Files.copy(gemini.file(ID), old.resolve(gemini.file(ID).getFileName()));
    String child = "c0000000-0000-4000-8000-000000000000";
    Files.move(
        gemini.copy(ID, child, Duration.ZERO),
        Files.createDirectories(gemini.chats.resolve(ID)).resolve(child + ".jsonl"));
    Files.writeString(
        Files.createDirectories(store.resolve(ID + "/plans")).resolve("a.md"), "plan");
    Files.move(gemini.lab.project, folder.resolve("moved"));
    int requests = gemini.model.requests.size();

    assertThat(control.delete(ref).affected()).containsExactly(RealGemini.ref(child));

    assertThat(gemini.chats).isEmptyDirectory();
    assertThat(old).isEmptyDirectory();
    assertThat(old.resolveSibling(".project_root")).doesNotExist();
    assertThat(store.resolve(ID)).doesNotExist();
    assertThat(gemini.model.requests).hasSize(requests);
  }

  @Test
  void deleteHarmsNoOtherConversationForAUserOtherThanRoot() throws Exception {
    String twin = "abcdef01-1111-4000-8000-000000000000";
    String plain = "bcdef012-0000-4000-8000-000000000000";
    gemini.converse(ID, "target");
    Path old = gemini.copy(ID, "dddddddd-0000-4000-8000-000000000000", Duration.ofDays(40));
    gemini.copy(ID, twin, Duration.ofDays(3));
    gemini.copy(ID, twin.replace("1111", "2222"), Duration.ofDays(2));
    Path plainFile = gemini.copy(ID, plain, Duration.ofDays(1));
    GeminiUser user = new GeminiUser(gemini, folder);
    Map<Path, String> others = gemini.files();
    others.keySet().removeAll(List.of(gemini.file(ID), plainFile));

    assertThat(user.delete(ID).path("deleted").asBoolean()).isTrue();
    assertThat(user.delete(ID).at("/error/reason").asText()).isEqualTo("NOT_FOUND");
    assertThat(user.delete(twin).at("/error/reason").asText()).isEqualTo("BLOCKED");
    assertThat(user.delete(plain).path("deleted").asBoolean()).isTrue();

    assertThat(gemini.files()).isEqualTo(others);

    // The danger is real: by itself, the command given the same id again removes another.
    user.gemini("--delete-session", ID).succeeded();
    assertThat(old).doesNotExist();
  }

  @Test
  void aConversationThatVanishesWhileGeminiStartsTakesNoOtherWithIt() throws Exception {
    gemini.copyHomeOf(original);
    gemini.copy(ID, "dddddddd-0000-4000-8000-000000000000", Duration.ofDays(1));
    Map<Path, String> others = gemini.files();
    others.remove(gemini.file(ID));
    Path launcher =
        Files.writeString(
            folder.resolve("launcher"),
            "#!/bin/sh\nrm '%s'\n'%s' \"$@\" && touch \"$0.ended\"\n"
                .formatted(gemini.file(ID), gemini.program()));
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));

    try (SessionControl raced = gemini.lab.control().program(HarnessId.GEMINI, launcher).build()) {
      assertThat(raced.delete(RealGemini.ref(ID)).changed()).isFalse();
    }

    assertThat(folder.resolve("launcher.ended")).as("Gemini CLI ended by itself").exists();
    assertThat(gemini.files()).isEqualTo(others);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        " | 15",
        "/* a comment */ {\"general\": {\"sessionRetention\": {\"maxAge\": \"9w\", \"maxCount\":"
            + " 9}}} | 9"
      })
  void aResumeCountsTheConversationsThatGeminiThenRemoves(String projectSettings, int expected)
      throws Exception {
    gemini.copyHomeOf(original);
    String id = "%08d-0000-4000-8000-000000000000";
    gemini.copy(ID, id.formatted(0), Duration.ofDays(29));
    for (int old = 1; old <= 16; old++) {
      gemini.copy(ID, id.formatted(old), Duration.ofDays(30 + old));
    }
    if (projectSettings != null) {
      Files.writeString(
          Files.createDirectory(gemini.lab.project.resolve(".gemini")).resolve("settings.json"),
          projectSettings);
    }
    SessionRef resumed = RealGemini.ref(id.formatted(16));

    ResumeCommand resume = control.resumeCommand(resumed);
    // The sweep runs beside the turn, from the newest to the oldest, and ends with the process.
    Path oldest = gemini.file(id.formatted(15));
    Process running = gemini.startUnanswered(resume.toShellLine());
    try {
      Lab.await("the sweep", () -> Files.notExists(oldest));
    } finally {
      Lab.stop(running);
    }

    assertThat(control.list(SessionQuery.builder().build()).sessions())
        .map(SessionRow::ref)
        .hasSize(18 - expected)
        .contains(resumed);
    assertThat(Lab.messages(resume.notices(), Notice.WILL_EXPIRE))
        .singleElement()
        .asString()
        .contains(
            "remove " + expected + " conversations", "not among them", "sessionRetention.enabled");
  }

  @Test
  void aRunningConversationIsInUse() throws Exception {
    Process running = gemini.startUnanswered("gemini");
    try {
      Lab.await("the prompt", () -> !gemini.model.requests.isEmpty());
      SessionRef ref = control.list(SessionQuery.builder().build()).sessions().get(0).ref();

      assertThat(Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref)))
          .hasMessageContaining("as process");
    } finally {
      Lab.stop(running);
    }
  }
}
