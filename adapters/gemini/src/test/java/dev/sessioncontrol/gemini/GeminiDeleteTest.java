package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the door that deletes needs a named pipe")
class GeminiDeleteTest extends OnFakeGemini {
  private static final String TWIN = "abcdef01-1111-4000-8000-000000000000";

  private Path twinFile() {
    return home.project.resolve("chats/session-2026-01-02T03-05-abcdef01.jsonl");
  }

  @Test
  void sparesAnOldConversationAndLeavesNoScratchHome() throws IOException {
    SessionRef old = home.create("old");
    Files.setLastModifiedTime(
        home.file(old.id()), FileTime.from(Instant.now().minus(Duration.ofDays(40))));
    home.create(ID, "target");
    home.environment.putAll(Map.of("GEMINI_API_KEY", "made-up", "GEMINI_SANDBOX", "docker"));

    try (SessionControl withKey = home.open()) {
      assertThat(withKey.delete(REF).ran()).isEqualTo("gemini --delete-session " + ID);
    }

    assertThat(home.stored(old)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    Map<String, String> given = home.program().runs().get(0).environment();
    assertThat(given.toString()).doesNotContain("made-up", "docker");
    assertThat(Path.of(given.get("GEMINI_CLI_HOME"))).doesNotExist();
  }

  @Test
  void anIdThatVanishesWhileGeminiStartsIsNotTakenForAPosition() throws IOException {
    SessionRef first = home.create("first");
    SessionRef target = home.create("target");
    home.onStart(
        run -> {
          Files.delete(home.file(target.id()));
          Files.delete(home.project.resolve("logs/session-" + target.id() + ".jsonl"));
        });

    SessionMutationOutcome outcome = control.delete(target);

    assertThat(outcome.changed()).isFalse();
    assertThat(outcome.ran()).endsWith(" id-" + target.id());
    assertThat(home.stored(first)).isEqualTo(HarnessFixture.Stored.ACTIVE);
  }

  @Test
  void refusesOneOfTwoThatShareTheirFirstCharacters() throws IOException {
    home.create(ID, "target");
    SessionRef twin = home.create(twinFile(), header(TWIN), "twin");

    assertThat(failure(Reason.BLOCKED, () -> control.delete(REF)).blockers()).containsExactly(twin);

    assertThat(home.program().runs()).isEmpty();
    assertThat(control.find(twin).flatMap(SessionRow::title)).contains("twin");
  }

  @Test
  void refusesWhenATwinAppearsWhileGeminiStarts() throws IOException {
    home.create(ID, "target");
    Path waiting = home.folder.resolve("waiting");
    home.create(waiting, header(TWIN), "twin");
    home.onStart(run -> Files.move(waiting, twinFile()));

    failure(Reason.BLOCKED, () -> control.delete(REF));

    assertThat(List.of(twinFile(), home.file(ID))).allMatch(Files::exists);
  }

  @Test
  void refusesWhenAFileThatWouldGoTooCannotBeRead() throws IOException {
    home.create(ID, "target");
    append(twinFile(), message("1", "user", "no header"));

    failure(Reason.STORE_UNREADABLE, () -> control.delete(REF));

    assertThat(twinFile()).exists();
  }

  @Test
  void takesEveryCopyAndTheSubagentsAlong() throws IOException {
    home.create(ID, "target");
    Path old = home.project.resolveSibling("0f".repeat(32) + "/chats/session-1-abcdef01.json");
    writeLegacy(old, ID, message("1", "user", "target"));
    Path childFile = home.project.resolve("chats/" + ID + "/child.jsonl");
    SessionRef child = home.create(childFile, header("child").put("kind", "subagent"), "look");

    assertThat(failure(Reason.NO_DOOR, () -> control.delete(child))).hasMessageContaining(ID);
    assertThat(control.delete(REF).affected()).containsExactly(child);

    assertThat(List.of(old, childFile, home.file(ID))).noneMatch(Files::exists);
  }

  @Test
  void aSubagentThatSaidNothingIsAPartOfItsParent() throws IOException {
    home.create(ID, "target");
    Path silent = home.project.resolve("chats/" + ID + "/child.jsonl");
    append(silent, header("child").put("kind", "subagent"));

    SessionMutationOutcome trashed =
        control.mutate(SessionVerb.DELETE, SessionMutation.builder(REF).keepBackup(true).build());

    assertThat(trashed.affected()).isEmpty();
    assertThat(silent).doesNotExist();
    control.restore(trashed.backup().orElseThrow());
    assertThat(silent).exists();
  }

  @Test
  void anIdThatTwoProjectsUseNeedsAFolder() throws IOException {
    home.create(ID, "mine");
    Path theirs = home.project.resolveSibling("other/chats/session-1-abcdef01.jsonl");
    home.create(theirs, header(ID).put("projectHash", "other"), "theirs");

    assertThat(control.list(SessionQuery.builder().build()).problems()).hasSize(1);
    failure(Reason.BAD_ARGUMENT, () -> control.delete(REF));
    control.mutate(
        SessionVerb.DELETE, SessionMutation.builder(REF).cwd(home.workingFolder).build());

    assertThat(control.find(REF).flatMap(SessionRow::title)).contains("theirs");
    assertThat(home.file(ID)).doesNotExist();
  }

  @Test
  void namesThePromptHistoryIfItHasTheConversation() throws IOException {
    home.create(ID, "typed");
    SessionRef piped = home.create("piped");
    Path history =
        GeminiFixture.write(home.project.resolve("logs.json"), "[{\"sessionId\": \"" + ID + "\"}]");

    assertThat(control.delete(piped).notices())
        .map(Notice::code)
        .doesNotContain(Notice.COPY_REMAINS);
    assertThat(control.delete(REF).notices())
        .anyMatch(
            notice ->
                notice.code().equals(Notice.COPY_REMAINS)
                    && notice.message().contains(history.toString()));
  }

  @Test
  void refusesAnIdThatTheCommandCannotDelete() throws IOException {
    SessionRef ref = home.create("my-chat-1", "target");

    assertThat(failure(Reason.NO_DOOR, () -> control.delete(ref))).hasMessageContaining("hyphen");
  }

  @Test
  void aFreshPromptWithNoAnswerIsInUse() throws IOException {
    home.create(ID, "target");
    append(home.file(ID), message("next", "user", "go on"));

    failure(Reason.IN_USE, () -> control.delete(REF));

    Files.setLastModifiedTime(home.file(ID), FileTime.from(Instant.now().minusSeconds(3600)));
    assertThat(control.delete(REF).warnings()).anyMatch(text -> text.contains("no way to tell"));
  }

  @Test
  void aRunningGeminiHoldsOnlyWhatChangedSinceItStarted() throws Exception {
    home.onStart(
        run -> {
          run.print("started");
          run.hang();
        });
    ProcessBuilder builder = new ProcessBuilder(home.bin.resolve("gemini").toString());
    builder.environment().clear();
    Process gemini = builder.directory(Files.createDirectory(home.workingFolder).toFile()).start();
    try {
      assertThat(gemini.inputReader().readLine()).isEqualTo("started");
      home.onStart(run -> {});
      home.create(ID, "open");
      SessionRef earlier = home.create("earlier");
      Files.setLastModifiedTime(home.file(earlier.id()), FileTime.fromMillis(0));

      assertThat(failure(Reason.IN_USE, () -> control.delete(REF)))
          .hasMessageContaining("process " + gemini.pid());
      assertThat(control.delete(earlier).changed()).isTrue();
    } finally {
      gemini.destroyForcibly().waitFor();
    }
  }

  @Test
  void aGeminiThatFailsToStartHasSeenNothing() throws IOException {
    home.create(ID, "target");
    home.onStart(run -> run.fail(7, "broken"));
    assertThat(failure(Reason.DOOR_FAILED, () -> control.delete(REF)))
        .hasMessageContaining("7: broken");

    home.onStart(run -> run.exit(0));
    failure(Reason.NOT_VERIFIED, () -> control.delete(REF));
  }

  @Test
  void theProbeNamesTheProgramOrWhyDeleteIsClosed() throws IOException {
    assertThat(control.harnesses().get(0))
        .returns(Optional.of("0.72.0"), HarnessInfo::version)
        .returns(Optional.of(home.folder + "/.gemini"), HarnessInfo::store);

    home.environment.put("SESSION_CONTROL_GEMINI_BIN", home.folder + "/absent");
    try (SessionControl without = home.open()) {
      assertThat(without.harnesses().get(0).availability(SessionVerb.DELETE).toString())
          .contains("not an executable file");
      failure(Reason.NOT_INSTALLED, () -> without.delete(REF));
    }
  }
}
