package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.it.Script.Reply;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares rows and entries with goose's own listing and export, on a history that goose made. */
class GooseHistoryIT {
  @AutoClose private static RealGoose goose;
  private static SessionRef main;
  private static SessionRef fork;
  private static SessionRef subagent;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    goose = new RealGoose(folder);
    goose
        .model
        .script
        .when(
            "LOOK",
            Reply.text("looking")
                .thinking("two at once")
                .calling("shell", "{\"command\":\"echo one\"}")
                .calling("shell", "{\"command\":\"echo two; exit 3\"}"))
        .when("exited with code 3", Reply.text("one failed").thinking("the second"))
        .when("ASK", Reply.text("").calling("delegate", "{\"instructions\":\"child task\"}"));
    main = goose.create("first");
    goose.addTurn(main, "LOOK around", "ok");
    goose.addTurn(main, "ASK a helper", "ok");
    goose.addTurn(main, "/compact", "first gist");
    goose.addTurn(main, "go on", "ok");
    goose.lab.environment.put("GOOSE_AUTO_COMPACT_THRESHOLD", "0.000001");
    goose.addTurn(main, "too much", "second gist");
    goose.lab.environment.remove("GOOSE_AUTO_COMPACT_THRESHOLD");
    interruptATurn();
    // goose rewinds to a whole second.
    long cut = Instant.now().getEpochSecond() + 1;
    Lab.await("the next second", () -> Instant.now().getEpochSecond() >= cut);
    goose.addTurn(main, "take this back", "ok");
    assertThat(export(main).toString()).contains("take this back");
    rewindRenameAndFork(cut);
    goose.addTurn(fork, "only in the fork", "ok");
    subagent = ref(export(main).findValue("subagent_session_id").asText());
  }

  @Test
  void rowsAreThoseOfItsListingAndTheSubagentIsAChild() throws Exception {
    List<SessionRow> own =
        goose
            .lab
            .run(goose.program, "session", "list", "--format", "json")
            .succeeded()
            .json()
            .valueStream()
            .map(row -> row(row).build())
            .toList();

    try (SessionControl control = goose.open()) {
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .containsExactlyInAnyOrderElementsOf(own)
          .map(SessionRow::ref)
          .containsExactlyInAnyOrder(main, fork);
      assertThat(control.find(main).orElseThrow().title()).contains("renamed");
      assertThat(control.find(subagent)).contains(row(export(subagent)).parent(main).build());
    }
  }

  @Test
  void entriesAreThoseOfItsExport() throws Exception {
    for (SessionRef ref : List.of(main, fork, subagent)) {
      List<SessionEntry> own = entriesOf(export(ref).path("conversation"));
      assertThat(Conversations.shown(entries(ref))).isEqualTo(Conversations.shown(own));
      assertThat(entries(ref)).isEqualTo(own);
    }
  }

  @Test
  void aSearchFindsWhatTheEntriesHold() {
    try (SessionControl control = goose.open()) {
      PlainSearch.of(control, HarnessId.GOOSE).assertFindsPieces(control, 1, 60);
    }
  }

  @Test
  void theHistoryHasEveryFeatureOnce() {
    assertThat(Conversations.shown(entries(main)))
        .containsSubsequence(
            "reasoning: two at once",
            "tool_result shell: one",
            "tool_call shell: {\"command\":\"echo two; exit 3\"}",
            "tool_call delegate: {\"instructions\":\"child task\"}",
            "compaction: first gist",
            "user: too much",
            "compaction: second gist",
            "user: SLOW")
        .containsOnlyOnce("reasoning: two at once", "user: too much")
        .noneMatch(entry -> entry.contains("take this back") || entry.equals("context: too much"));
    assertThat(entries(main).stream().flatMap(entry -> entry.tokens().stream()))
        .contains(
            TokenCounts.of(
                (long) Script.INPUT - Script.CACHED,
                (long) Script.OUTPUT,
                (long) Script.CACHED,
                null));
    assertThat(Conversations.shown(entries(fork)))
        .containsSubsequence("compaction: second gist", "user: only in the fork");
    assertThat(Conversations.shown(entries(subagent))).contains("user: child task");
  }

  @Test
  void aLongConversationExportsInLittleMemory(@TempDir Path folder) throws Exception {
    try (RealGoose other = new RealGoose(folder)) {
      SessionRef ref = other.create("long");
      Lab.sql(
          other.database,
          """
          WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < 20000)
          INSERT INTO messages (session_id, role, created_timestamp, content_json)
          SELECT ?, 'assistant', unixepoch() + 1,
            json_array(json_object('type', 'text', 'text', ? || hex(zeroblob(2500)))) FROM count
          """,
          ref.id(),
          LongConversation.MARK);
      LongConversation.assertExports(other.lab, ref, 20_000, 100_000_000);
    }
  }

  private static void interruptATurn() throws Exception {
    Process turn =
        goose
            .lab
            .process(
                List.of(
                    goose.program.toString(),
                    "run",
                    "--resume",
                    "--session-id=" + main.id(),
                    "--text",
                    "SLOW"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      Lab.await("the model to stream", () -> goose.model.slowStreamsStarted.get() > 0);
    } finally {
      Lab.stop(turn);
    }
    // goose sends a prompt that got no answer again, as the start of the next one.
    goose.model.script.when("SLOW", Reply.text("ok"));
  }

  private static void rewindRenameAndFork(long cut) {
    Deadline deadline = Deadline.after(Duration.ofSeconds(90));
    Lab lab = goose.lab;
    Command command =
        new Command(
            new Program(goose.program, "goose"), List.of("acp"), lab.environment, lab.project);
    try (ChildProcesses children = new ChildProcesses();
        AcpAgent agent = AcpAgent.start(children, command, deadline)) {
      ObjectNode session = Lab.JSON.createObjectNode().put("sessionId", main.id());
      String prefix = "_goose/unstable/session/";
      agent.call(
          prefix + "conversation/truncate", session.deepCopy().put("truncateFrom", cut), deadline);
      agent.call(prefix + "rename", session.deepCopy().put("title", "renamed"), deadline);
      session.put("cwd", lab.project.toString()).putArray("mcpServers");
      fork = ref(agent.call("session/fork", session, deadline).path("sessionId").asText());
    }
  }

  private static JsonNode export(SessionRef ref) throws Exception {
    String id = "--session-id=" + ref.id();
    return Lab.parse(
        goose
            .lab
            .run(goose.program, "session", "export", id, "--format", "json")
            .succeeded()
            .out());
  }

  private static SessionRow.Builder row(JsonNode own) {
    return SessionRow.builder(
            ref(own.path("id").asText()), Instant.parse(own.path("updated_at").asText()))
        .title(own.path("name").asText())
        .cwd(own.path("working_dir").asText())
        .createdAt(Instant.parse(own.path("created_at").asText()))
        .model(own.at("/model_config/model_name").textValue());
  }

  /** Maps an export, with the differences that goose's page lists. */
  private static List<SessionEntry> entriesOf(JsonNode messages) {
    List<SessionEntry> entries = new ArrayList<>();
    List<String> given = new ArrayList<>();
    for (JsonNode message : messages) {
      JsonNode metadata = message.path("metadata");
      boolean shown = metadata.path("userVisible").asBoolean();
      int first = entries.size();
      for (JsonNode part : message.path("content")) {
        String text = part.path("text").asText(part.path("thinking").asText());
        boolean isThinking = part.has("thinking");
        if (given.contains(text) && (isThinking || (!shown && text.equals("too much")))) {
          continue;
        }
        given.add(text);
        for (SessionEntry.Builder entry : entriesOf(part, message, entries)) {
          entries.add(
              entry
                  .time(Instant.ofEpochSecond(message.path("created").asLong()))
                  .model(metadata.at("/inference/requestedModel").textValue())
                  .build());
        }
      }
      if (metadata.has("usage") && entries.size() > first) {
        entries.add(
            entries.remove(entries.size() - 1).toBuilder()
                .tokens(tokens(metadata.path("usage")))
                .build());
      }
    }
    return entries;
  }

  private static List<SessionEntry.Builder> entriesOf(
      JsonNode part, JsonNode message, List<SessionEntry> earlier) {
    String id = part.path("id").asText();
    return switch (part.path("type").asText()) {
      case "text" -> entriesOf(part.path("text").asText(), message);
      case "thinking" ->
          List.of(
              SessionEntry.builder(SessionEntry.Kind.REASONING, part.path("thinking").asText()));
      case "toolRequest" ->
          List.of(
              SessionEntry.builder(
                      SessionEntry.Kind.TOOL_CALL, part.at("/toolCall/value/arguments").toString())
                  .tool(part.at("/toolCall/value/name").asText())
                  .callId(id));
      case "toolResponse" ->
          List.of(
              SessionEntry.builder(
                      SessionEntry.Kind.TOOL_RESULT,
                      part.at("/toolResult/value/content/0/text").asText())
                  .tool(earlier.get(earlier.size() - 1).tool().orElseThrow())
                  .callId(id));
      default -> throw new AssertionError(part);
    };
  }

  private static List<SessionEntry.Builder> entriesOf(String text, JsonNode message) {
    boolean fromUser = message.path("role").asText().equals("user");
    SessionEntry.Kind kind = fromUser ? SessionEntry.Kind.USER : SessionEntry.Kind.ASSISTANT;
    if (text.startsWith("Subagent ID")) {
      String[] halves = text.split("\n\n", 2);
      return List.of(
          SessionEntry.builder(SessionEntry.Kind.CONTEXT, halves[0]),
          SessionEntry.builder(kind, halves[1]));
    }
    if (!message.at("/metadata/userVisible").asBoolean()) {
      kind = text.endsWith(" gist") ? SessionEntry.Kind.COMPACTION : SessionEntry.Kind.CONTEXT;
    } else if (!fromUser && !message.path("metadata").has("inference")) {
      kind = SessionEntry.Kind.CONTEXT;
    }
    return List.of(SessionEntry.builder(kind, text));
  }

  private static TokenCounts tokens(JsonNode usage) {
    Optional<Long> cached = Optional.ofNullable(usage.get("cacheReadTokens")).map(JsonNode::asLong);
    return TokenCounts.of(
        usage.path("inputTokens").asLong() - cached.orElse(0L),
        usage.path("outputTokens").asLong(),
        cached.orElse(null),
        null);
  }

  private static List<SessionEntry> entries(SessionRef ref) {
    return Conversations.read(goose.adapter(), goose.lab.environment, ref);
  }

  private static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.GOOSE, id);
  }
}
