package dev.sessioncontrol.it;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies conversations, and has the real Claude Code go on in each copy. */
class ClaudeCodeCopyIT {
  @TempDir Path folder;
  private RealClaude claude;
  private Lab lab;

  @BeforeEach
  void open() throws IOException {
    claude = new RealClaude(folder);
    lab = claude.lab;
  }

  @AfterEach
  void close() {
    claude.close();
  }

  @Test
  void aTrashedHistoryComesBackWholeFromEachHalfDoneStateAndOutlivesTheSweep() throws Exception {
    SessionRef ref = ClaudeHistory.make(claude);
    Path transcript = claude.transcript(ref);
    try (SessionControl control = claude.open()) {
      control.archive(ref);
      String stored = claude.fingerprint(ref);
      JsonNode listed = claude.ownListing().get(ref);
      assertThat(stored).contains("subagents", "tool-results", "archived.json");
      SessionBackup backup = trash(control, ref);

      assertThat(control.restore(backup).notices()).isEmpty();
      assertThat(claude.fingerprint(ref)).isEqualTo(stored);
      assertThat(claude.ownListing().get(ref)).isEqualTo(listed);

      for (Path lost :
          List.of(transcript, transcript.resolveSibling(ref.id() + "/archived.json"))) {
        Files.delete(lost);
        assertThat(control.restore(backup).changed()).isTrue();
        assertThat(claude.fingerprint(ref)).isEqualTo(stored);
      }

      try (SessionControl withoutSdk = bare()) {
        assertThat(withoutSdk.rename(ref, "renamed").row().orElseThrow().archived()).isTrue();
        assertThat(withoutSdk.restore(backup).changed()).as("with the same entries").isFalse();
      }

      age(transcript);
      SessionMutationOutcome old = control.restore(trash(control, ref));
      assertThat(Lab.messages(old.notices(), Notice.WILL_EXPIRE)).hasSize(1);
    }
    Path doomed = age(claude.transcript(claude.create("idle for long")));
    Files.deleteIfExists(claude.projects.resolveSibling(".last-cleanup"));
    claude.hold(claude.create("another"));
    Lab.await(
        "the sweep",
        () ->
            Files.exists(claude.projects.resolveSibling(".last-cleanup")) && !Files.exists(doomed));
    assertThat(nextRequest(ref)).contains("summed up", "refuse this");
  }

  @Test
  void aHistoryIsForkedWholeAndBeforeEachPromptWithNoKeyAndNoSdk() throws Exception {
    SessionRef source = ClaudeHistory.make(claude);
    String stored = claude.fingerprint(source);
    claude.model.requests.clear();
    Map<String, SessionMutationOutcome> before = new HashMap<>();
    SessionMutationOutcome whole;

    try (SessionControl control = bare();
        Stream<SessionEntry> entries = control.entries(source)) {
      List<SessionEntry> messages = entries.filter(entry -> entry.kind().isMessage()).toList();
      for (int cut = 1; cut < messages.size(); cut++) {
        if (messages.get(cut).kind() == SessionEntry.Kind.USER) {
          SessionMutation fork =
              SessionMutation.builder(source).upTo(cut).title("/cut 日本 " + cut).build();
          before.put(messages.get(cut).text(), control.mutate(SessionVerb.FORK, fork));
        }
      }
      whole = control.fork(source);
    }

    assertThat(claude.model.requests).as("forking asks no model").isEmpty();
    assertThat(claude.fingerprint(source)).isEqualTo(stored);
    assertThat(claude.sdk("listSessions", Map.of("includeProgrammatic", false)))
        .as("what the picker shows")
        .hasSize(before.size() + 1);
    assertThat(whole.row().flatMap(SessionRow::cwd)).contains(lab.project.toString());
    assertThat(Lab.messages(whole.notices(), Notice.NOT_COPIED).toString())
        .contains("compaction", "Subagents");
    assertThat(before.get("/compact").notices().toString()).doesNotContain("compaction");
    assertThat(nextRequest(whole.ref())).contains("summed up", "refuse this");
    assertThat(nextRequest(before.get("stall").ref()))
        .contains("PARALLEL 日本", "alpha", "the child's report", "meanwhile", "instead")
        .doesNotContain("regretted", "half an answer", "summed up");
  }

  @Test
  void anotherHarnesssMessagesStayText() throws Exception {
    List<String> said =
        List.of(
            "an answer first",
            "/clear",
            "<b>日本</b> \\ \"",
            "!ls @a.txt",
            "No response requested.",
            "long ".repeat(30_000) + "end",
            "a short answer",
            "a prompt last");
    SessionRef source = storeInPi(said);
    SessionMutation.Builder handOver = SessionMutation.builder(source).to(HarnessId.CLAUDE_CODE);
    SessionRef copy;

    try (SessionControl control = bare()) {
      copy = control.mutate(SessionVerb.FORK, handOver.title("from pi").build()).ref();
    }

    assertThat(claude.model.requests).as("a hand-over asks no model").isEmpty();
    assertThat(claude.ownListing().get(copy).path("summary").asText()).isEqualTo("from pi");
    List<String> sent = Lab.parse(nextRequest(copy)).findValuesAsText("text");
    assertThat(sent).map(String::strip).containsSubsequence(said);
  }

  @Test
  void withoutTheSdkClaudeRenamesAndRunsNothingOfTheUsers() throws Exception {
    SessionRef ref = claude.create("first");
    Path old = age(claude.transcript(claude.create("idle for long")));
    Files.writeString(claude.transcript(ref), "{\"parentUuid\":null,\"mess", APPEND);
    Path mark = lab.home.resolve("hook-ran");
    String hook =
        "{\"hooks\":{\"SessionStart\":[{\"hooks\":[{\"type\":\"command\",\"command\":\"touch '%s'\"}]}]}}"
            .formatted(mark);
    Files.writeString(claude.projects.resolveSibling("settings.json"), hook);
    Files.writeString(
        Files.createDirectory(lab.project.resolve(".claude")).resolve("settings.json"), hook);
    claude.model.requests.clear();
    String title = "--\"ours\" `$HOME` \\ 日本";

    try (SessionControl control = bare()) {
      assertThat(control.rename(ref, title).door().kind()).isEqualTo(SessionDoor.Kind.CLI);
      control.fork(ref);
      assertThat(Lab.failure(Reason.NOT_INSTALLED, Effect.NONE, () -> control.delete(ref)))
          .hasMessageContaining("session-control setup claude-code");
    }

    assertThat(claude.ownListing().get(ref).path("summary").asText()).isEqualTo(title);
    assertThat(claude.model.requests).isEmpty();
    assertThat(mark).doesNotExist();
    assertThat(old).exists();
    assertThat(claude.projects.resolveSibling(".claude.json")).doesNotExist();
    assertThat(nextRequest(ref)).contains("first");
    assertThat(mark).as("the hook, after an ordinary run").exists();
  }

  @Test
  void aConversationThatIsOpenBetweenTurnsIsForkedButNotOneInATurn() throws Exception {
    ClaudeClient client = new ClaudeClient(claude);
    client.turn("first");
    try (SessionControl control = bare()) {
      SessionMutation fork = SessionMutation.of(client.ref);
      Lab.await(
          "the turn to be saved",
          () ->
              control.find(client.ref).isPresent()
                  && control.transcript(client.ref, null, 5).messages().size() == 2
                  && control.plan(SessionVerb.FORK, fork).activity() == Activity.IDLE);
      assertThat(control.fork(client.ref).changed()).isTrue();
      assertThat(control.rename(client.ref, "while open").changed()).isTrue();

      claude.model.stallsNext.set(true);
      client.say("second");
      Lab.await("the turn", () -> control.plan(SessionVerb.FORK, fork).activity() == Activity.BUSY);
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.fork(client.ref));
    }
  }

  /** Returns a control that has {@code claude}, and neither its SDK nor a key. */
  private SessionControl bare() {
    Map<String, String> environment = new HashMap<>(lab.environment);
    environment.remove("ANTHROPIC_API_KEY");
    environment.put("PATH", folder.resolve("nothing/bin").toString());
    environment.put("SESSION_CONTROL_CLAUDE_CODE_BIN", claude.program.toString());
    return lab.control().environment(environment).build();
  }

  /** Writes a session whose speakers alternate, starting with the agent. */
  private SessionRef storeInPi(List<String> said) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        Lab.JSON.writeValueAsString(
            Map.of("type", "session", "id", "source", "cwd", lab.project.toString())));
    for (String text : said) {
      String role = lines.size() % 2 == 0 ? "user" : "assistant";
      lines.add(
          Lab.JSON.writeValueAsString(
              Map.of("type", "message", "message", Map.of("role", role, "content", text))));
    }
    Files.write(
        Files.createDirectories(lab.home.resolve(".pi/agent/sessions/project"))
            .resolve("source.jsonl"),
        lines);
    return SessionRef.of(HarnessId.PI, "source");
  }

  private String nextRequest(SessionRef ref) throws Exception {
    claude.model.requests.clear();
    assertThat(claude.turn(lab.project, "--resume", ref.id(), "go on")).isEqualTo(ref);
    return claude.model.requests.toString();
  }

  private static SessionBackup trash(SessionControl control, SessionRef ref) {
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    return control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
  }

  private static Path age(Path file) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(40))));
  }
}
