package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.acp.AcpAdapter;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the generic adapter to the stores of three real agents. */
class AcpIT {
  private static final SessionQuery ALL = SessionQuery.builder().limit(100).build();
  private static final String ECHO = "{\"command\":\"echo seven\",\"description\":\"Echo\"}";

  @TempDir Path folder;

  @Test
  void goose() throws Exception {
    try (GooseOverAcp fixture = new GooseOverAcp(folder.resolve("lab"));
        SessionControl control = fixture.open(fixture.adapter().withReading(true));
        SessionControl ownAdapter = fixture.goose.open()) {
      RealGoose goose = fixture.goose;
      SessionRef held;
      SessionRef longer;
      try (AcpEditor editor = new AcpEditor(goose.lab, goose.program.toString(), "acp")) {
        held = SessionRef.of(GooseOverAcp.ID, converse(editor, goose.model, "shell"));
        SessionRef seed = fixture.create("neighbour");
        longer = SessionRef.of(GooseOverAcp.ID, held.id() + "0");
        // With these, the list has a second page, and the held id is the start of many others.
        for (int copy = 0; copy < 55; copy++) {
          copyInGoose(goose.database, seed.id(), held.id() + copy);
        }
        assertThat(
                control.list(ALL).sessions().stream()
                    .map(
                        row ->
                            shown(row)
                                + "|"
                                + row.title().orElse("")
                                + "|"
                                + row.updatedAt().getEpochSecond()))
            .hasSize(57)
            .containsExactlyInAnyOrderElementsOf(
                Lab.sql(
                    goose.database,
                    "SELECT id, working_dir, name, unixepoch(updated_at) FROM sessions"));

        assertThat(entries(control, held))
            .isEqualTo(said())
            .isEqualTo(entries(ownAdapter, SessionRef.of(HarnessId.GOOSE, held.id())));
        assertThat(control.find(held).orElseThrow().cwd()).contains(goose.lab.project.toString());

        String others =
            "SELECT * FROM sessions s JOIN messages m ON m.session_id = s.id WHERE s.id <> ?";
        List<String> untouched = Lab.sql(goose.database, others, held.id());
        assertDeletesOnce(control, held);
        assertThat(fixture.fingerprint(held)).isEqualTo("[]");
        assertThat(Lab.sql(goose.database, others, held.id())).isEqualTo(untouched);
        assertThat(control.find(longer)).isPresent();
      }
    }
    assertNoAgentIsLeft();
  }

  @Test
  void gooseGivesAPlannedIdToANewcomerWhichIsSpared() throws Exception {
    try (GooseOverAcp fixture = new GooseOverAcp(folder.resolve("lab"));
        SessionControl control = fixture.open()) {
      SessionRef ref = fixture.create("old");
      SessionMutation.Builder delete = SessionMutation.builder(ref).whenBusy(WhenBusy.PROCEED);
      delete.expecting(control.plan(SessionVerb.DELETE, delete.build()));
      control.delete(ref);
      SessionRef newcomer = fixture.create("new");

      // The ids start anew at midnight.
      Reason expected = newcomer.equals(ref) ? Reason.STALE : Reason.NOT_FOUND;
      Lab.failure(expected, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, delete.build()));
      assertThat(fixture.stored(newcomer)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    }
  }

  @Test
  void kimi() throws Exception {
    Lab lab = new Lab(folder);
    lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    String[] command = {Lab.installed("kimi-2.1.0/node_modules/.bin/kimi").toString(), "acp"};
    HarnessId id = HarnessId.of("kimi-acp");
    lab.shareNodeCompileCache();
    try (MockModel model = new MockModel()) {
      lab.environment.putAll(
          Map.of(
              "KIMI_MODEL_NAME", "mock",
              "KIMI_MODEL_API_KEY", "made-up",
              "KIMI_MODEL_PROVIDER_TYPE", "openai",
              "KIMI_MODEL_BASE_URL", model.url() + "/v1",
              "KIMI_DISABLE_TELEMETRY", "1",
              "KIMI_CODE_NO_AUTO_UPDATE", "1"));
      try (SessionControl control = reading(lab, id, command);
          AcpEditor editor = new AcpEditor(lab, command)) {
        SessionRef kept = SessionRef.of(id, converse(editor, model, "Bash"));
        editor.call("session/close", Map.of("sessionId", kept.id()));
        SessionRef held = SessionRef.of(id, editor.start());
        editor.prompt(held.id(), "hello");
        Path store = lab.home.resolve(".kimi-code/sessions");

        List<String> stored = new ArrayList<>();
        for (Path file : kimiStates(store)) {
          JsonNode state = Lab.parse(Files.readString(file));
          stored.add(
              state.path("id").asText()
                  + "|"
                  + state.path("cwd").asText()
                  + "|"
                  + state.path("title").asText());
        }
        assertThat(
                control.list(ALL).sessions().stream()
                    .map(row -> shown(row) + "|" + row.title().orElse("")))
            .hasSize(2)
            .containsExactlyInAnyOrderElementsOf(stored);
        assertThat(entries(control, kept)).isEqualTo(said());

        Path keptState =
            kimiStates(store).stream()
                .filter(file -> file.toString().contains(kept.id()))
                .findAny()
                .orElseThrow();
        Path keptLog = keptState.resolveSibling("agents/main/wire.jsonl");
        String untouched = Files.readString(keptLog);
        assertDeletesOnce(control, held);
        assertThat(kimiStates(store)).containsExactly(keptState);
        assertThat(keptLog).hasContent(untouched);
      }
    }
    assertNoAgentIsLeft();
  }

  @Test
  void copilotWhichAnnouncesNoDelete() throws Exception {
    Lab lab = new Lab(folder);
    String[] command = {
      Lab.installed("copilot-1.0.102/bin/copilot").toString(), "--acp", "--no-auto-update"
    };
    HarnessId id = HarnessId.of("copilot-acp");
    try (MockModel model = new MockModel()) {
      lab.environment.putAll(
          Map.of(
              "COPILOT_OFFLINE", "true",
              "COPILOT_PROVIDER_BASE_URL", model.url() + "/v1",
              "COPILOT_PROVIDER_API_KEY", "made-up",
              "COPILOT_MODEL", "mock"));
      try (SessionControl control = reading(lab, id, command);
          AcpEditor editor = new AcpEditor(lab, command)) {
        SessionRef held = SessionRef.of(id, converse(editor, model, "bash"));
        Path own = lab.home.resolve(".copilot/session-state").resolve(held.id());
        SessionRef prefix = SessionRef.of(id, held.id().substring(0, 8));
        for (SessionRef ref : List.of(prefix, held, held)) {
          Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.delete(ref));
        }
        assertThat(
                control.harnesses().get(0).availability(SessionVerb.DELETE).reason().orElseThrow())
            .contains("does not announce session/delete");
        editor.call("session/close", Map.of("sessionId", held.id()));

        assertThat(control.list(ALL).sessions())
            .singleElement()
            .satisfies(
                row ->
                    assertThat(Files.readAllLines(own.resolve("workspace.yaml")))
                        .contains(
                            "id: " + row.ref().id(),
                            "cwd: " + row.cwd().orElseThrow(),
                            "name: " + row.title().orElseThrow()));
        // Copilot replays no thoughts, and adds the shell's state to a result.
        assertThat(
                entries(control, held).stream()
                    .map(entry -> entry.replaceFirst("\n<shellId.*", "")))
            .containsExactlyElementsOf(
                said().stream().filter(entry -> !entry.startsWith("REASONING")).toList());
      }
    }
    assertNoAgentIsLeft();
  }

  private static SessionControl reading(Lab lab, HarnessId id, String... command) {
    return lab.control().adapters(AcpAdapter.of(id, List.of(command)).withReading(true)).build();
  }

  /** Has a new conversation say what {@link #said} lists, and returns its id. */
  private static String converse(AcpEditor editor, MockModel model, String shell)
      throws IOException {
    String id = editor.start();
    editor.prompt(id, "hello");
    model.script.when("run it", Script.Reply.text("on it").thinking("hmm").calling(shell, ECHO));
    editor.prompt(id, "run it é 日本");
    return id;
  }

  private static List<String> said() {
    return List.of(
        "USER hello",
        "ASSISTANT ok",
        "USER run it é 日本",
        "REASONING hmm",
        "ASSISTANT on it",
        "TOOL_CALL " + ECHO,
        "TOOL_RESULT seven",
        "ASSISTANT ok");
  }

  /** Leaves out injected context, which each agent replays or not as it sees fit. */
  private static List<String> entries(SessionControl control, SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries
          .filter(entry -> entry.kind() != SessionEntry.Kind.CONTEXT)
          .map(entry -> entry.kind() + " " + entry.text().strip())
          .toList();
    }
  }

  /**
   * Deletes the start of an id, the id of a conversation that is open elsewhere, and that again.
   */
  private static void assertDeletesOnce(SessionControl control, SessionRef held) {
    SessionRef prefix =
        SessionRef.of(held.harness(), held.id().substring(0, held.id().length() - 1));
    Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(prefix));
    assertThat(control.delete(held).notices())
        .extracting(Notice::code)
        .contains(Notice.USE_UNKNOWN);
    Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(held));
  }

  private static void copyInGoose(Path database, String from, String to) throws SQLException {
    Lab.sql(
        database,
        "INSERT INTO sessions (id, name, session_type, working_dir) SELECT ?, name, session_type,"
            + " working_dir FROM sessions WHERE id = ?",
        to,
        from);
    Lab.sql(
        database,
        "INSERT INTO messages (session_id, role, content_json, created_timestamp) SELECT ?, role,"
            + " content_json, created_timestamp FROM messages WHERE session_id = ?",
        to,
        from);
  }

  private static String shown(SessionRow row) {
    return row.ref().id() + "|" + row.cwd().orElse("");
  }

  private static List<Path> kimiStates(Path store) throws IOException {
    return LiveFolder.files(store).stream()
        .filter(file -> file.endsWith("state.json") && store.relativize(file).getNameCount() <= 3)
        .toList();
  }

  /** Goes by their working folder, since a daemon is no longer this JVM's descendant. */
  private void assertNoAgentIsLeft() throws Exception {
    Lab.await("the agents to end", () -> ProcessHandle.allProcesses().noneMatch(this::runsHere));
  }

  private boolean runsHere(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
          .startsWith(folder.toRealPath());
    } catch (IOException ended) {
      return false;
    }
  }
}
