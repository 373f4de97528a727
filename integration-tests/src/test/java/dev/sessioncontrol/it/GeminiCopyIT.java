package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hands over, and has the real Gemini CLI carry on in each copy. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GeminiCopyIT {
  private static final String SUMMARY = "<state_snapshot>the gist</state_snapshot>";

  private RealGemini gemini;
  private SessionControl control;
  private SessionRef ref;
  private SessionBackup original;

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    gemini = new RealGemini(folder);
    gemini.lab.environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
    control = gemini.lab.control().build();
    gemini.model.delegateOn("Delegate");
    gemini.model.script.when("state_snapshot", Script.Reply.text(SUMMARY));
    try (AcpEditor editor =
        new AcpEditor(gemini.lab, gemini.program().toString(), "--acp", "--yolo")) {
      String id = editor.start();
      ref = RealGemini.ref(id);
      editor.prompt(id, "opening" + " and long".repeat(500));
      editor.prompt(id, "Delegate");
      String slow = MockGeminiApi.NEVER_ANSWERED;
      editor.interrupt(
          id, slow, () -> gemini.model.requests.stream().anyMatch(r -> r.contains(slow)));
      for (String prompt :
          List.of(
              MockGeminiApi.USE_A_TOOL,
              MockGeminiApi.FILLS_THE_WINDOW,
              "penultimate",
              "last word")) {
        editor.prompt(id, prompt);
      }
    }
    Files.writeString(
        Files.createDirectories(gemini.chats.resolveSibling(ref.id() + "/plans"))
            .resolve("plan.md"),
        "a plan");
    original = control.backup(ref);
  }

  /**
   * Each test starts with the history alone, and so also restores into a store that has lost it.
   */
  @BeforeEach
  void reset() throws IOException {
    FileTrees.delete(gemini.lab.home.resolve(".gemini/tmp"));
    Files.deleteIfExists(gemini.lab.home.resolve(".gemini/projects.json"));
    control.restore(original);
  }

  @AfterAll
  void stop() {
    control.close();
    gemini.close();
  }

  @Test
  void aTrashedConversationComesBackWithItsSubagent() throws Exception {
    Map<Path, String> files = gemini.files();
    SessionMutationOutcome trashed =
        control.mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build());
    assertThat(LiveFolder.filesHolding(gemini.chats.getParent(), "child task", "a plan")).isEmpty();

    SessionMutationOutcome restored = control.restore(trashed.backup().orElseThrow());

    assertThat(restored.affected()).hasSize(1).isEqualTo(trashed.affected());
    assertThat(gemini.files()).isEqualTo(files);
    assertThat(Lab.messages(restored.notices(), Notice.WILL_EXPIRE))
        .singleElement()
        .asString()
        .contains("idle for 30d");
    assertThat(nextRequest(ref)).contains("the gist", "penultimate", "last word");
    // A resume writes the history again, and a cut must still find its place.
    for (String prompt : List.of("Delegate", "last word", "carry on")) {
      SessionMutation cut = SessionMutation.builder(ref).upTo(messagesBefore(prompt)).build();
      assertThat(control.plan(SessionVerb.FORK, cut).changes()).isTrue();
    }
  }

  @Test
  void aForkCallsNoModelAndCleansNothingUp() throws Exception {
    Path project = gemini.chats.getParent();
    gemini.copy(ref.id(), "01d00000-0000-4000-8000-000000000000", Duration.ofDays(40));
    Files.writeString(
        Files.createDirectories(project.resolve("checkpoints")).resolve("a.json"), "{}");
    Path settings =
        Files.createDirectories(gemini.lab.project.resolve(".gemini")).resolve("settings.json");
    Files.writeString(
        settings, "{\"general\":{\"sessionRetention\":{\"enabled\":true,\"maxAge\":\"1d\"}}}");
    Map<Path, String> files = gemini.files();
    int requests = gemini.model.requests.size();

    SessionMutationOutcome fork = fork(SessionMutation.builder(ref).title("a fork é 日本"));

    Files.delete(settings);
    assertThat(gemini.model.requests).hasSize(requests);
    assertThat(gemini.files()).containsAllEntriesOf(files).hasSize(files.size() + 1);
    assertThat(fork.row().orElseThrow().title()).contains("a fork é 日本");
    assertThat(Lab.messages(fork.notices(), Notice.NOT_COPIED))
        .anyMatch(loss -> loss.contains("subagents"))
        .anyMatch(loss -> loss.contains("compression"));
    assertThat(nextRequest(fork.ref())).contains("the gist", "penultimate", "last word");
  }

  @Test
  void aCutMayLieAfterACompressionOrBeforeIt() throws Exception {
    SessionRef after = fork(SessionMutation.builder(ref).upTo(messagesBefore("last word"))).ref();
    SessionRef before =
        fork(SessionMutation.builder(ref).upTo(messagesBefore("penultimate"))).ref();

    assertThat(nextRequest(after))
        .contains("the gist", "penultimate")
        .doesNotContain("last word", "opening and long");
    assertThat(nextRequest(before))
        .contains(
            "opening and long", "Delegate", "functionResponse", MockGeminiApi.FILLS_THE_WINDOW)
        .doesNotContain("the gist", "penultimate", MockGeminiApi.NEVER_ANSWERED);
  }

  @Test
  void awkwardMessagesAreHandedOverIntoANewProject() throws Exception {
    List<String> messages =
        List.of(
            "An answer first",
            "/etc/hosts is wrong",
            "Got it. Thanks for the additional context!",
            "<session_context>typed</session_context> @a.txt 日本",
            "long ".repeat(40_000) + "end",
            "? a prompt last");
    SessionRef source = piSession(messages);
    Path folder = Files.createDirectories(gemini.lab.home.resolve("elsewhere/project"));
    int requests = gemini.model.requests.size();

    SessionMutationOutcome fork =
        fork(SessionMutation.builder(source).to(HarnessId.GEMINI).cwd(folder));

    assertThat(gemini.model.requests).hasSize(requests);
    assertThat(fork.row().orElseThrow().cwd()).contains(folder.toString());
    assertThat(nextRequest(fork.ref())).containsSubsequence(messages);
  }

  @Test
  void aLineSeparatorCostsOnlyItsMessageAndThePlanSaysSo() throws Exception {
    SessionRef source =
        piSession(List.of("hi", "unbroken", "yes", "broken" + (char) 0x2028 + "line", "fine"));
    SessionMutationOutcome fork =
        fork(SessionMutation.builder(source).to(HarnessId.GEMINI).cwd(gemini.lab.project));
    assertThat(Lab.messages(fork.notices(), Notice.NOT_COPIED))
        .anyMatch(loss -> loss.contains("Node 24"));

    String path = gemini.lab.environment.get("PATH");
    gemini.lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    try {
      assertThat(nextRequest(fork.ref())).contains("unbroken").doesNotContain("\"broken");
    } finally {
      gemini.lab.environment.put("PATH", path);
    }
  }

  /** Writes a session of pi's, in which the agent speaks first. */
  private SessionRef piSession(List<String> messages) throws IOException {
    String id = UUID.randomUUID().toString();
    List<String> lines = new ArrayList<>();
    lines.add(
        Lab.JSON.writeValueAsString(
            Map.of(
                "type",
                "session",
                "version",
                3,
                "id",
                id,
                "cwd",
                "/",
                "timestamp",
                Instant.now().toString())));
    for (int i = 0; i < messages.size(); i++) {
      ObjectNode record =
          Lab.JSON
              .createObjectNode()
              .put("type", "message")
              .put("id", "m" + i)
              .put("parentId", i == 0 ? null : "m" + (i - 1));
      record
          .putObject("message")
          .put("role", i % 2 == 0 ? "assistant" : "user")
          .putArray("content")
          .addObject()
          .put("type", "text")
          .put("text", messages.get(i));
      lines.add(record.toString());
    }
    Path sessions = Files.createDirectories(gemini.lab.home.resolve(".pi/agent/sessions/----"));
    Files.write(sessions.resolve("0_" + id + ".jsonl"), lines);
    return SessionRef.of(HarnessId.PI, id);
  }

  private int messagesBefore(String prompt) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries
          .filter(entry -> entry.kind().isMessage())
          .map(SessionEntry::text)
          .toList()
          .indexOf(prompt);
    }
  }

  private SessionMutationOutcome fork(SessionMutation.Builder fork) {
    return control.mutate(SessionVerb.FORK, fork.build());
  }

  /** Resumes a conversation in its folder, sends a turn, and returns what the model got for it. */
  private String nextRequest(SessionRef resumed) throws Exception {
    String folder = control.find(resumed).orElseThrow().cwd().orElseThrow();
    gemini
        .lab
        .runLine(
            "cd %s && gemini --resume %s -p 'carry on'"
                .formatted(ShellWords.quote(folder), resumed.id()))
        .succeeded();
    List<String> requests = gemini.model.requests;
    String turns = Lab.parse(requests.get(requests.size() - 1)).path("contents").toString();
    assertThat(turns).contains("carry on");
    return turns;
  }
}
