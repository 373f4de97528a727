package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.PiMessages.context;
import static dev.sessioncontrol.it.PiMessages.entry;
import static dev.sessioncontrol.it.PiMessages.inFull;
import static dev.sessioncontrol.it.PiMessages.text;
import static dev.sessioncontrol.it.PiMessages.tokens;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares rows and entries with those of pi's own {@code SessionManager}, on a rich history. */
class PiHistoryIT {
  private static final String AFTER_A_FILE = "explain this";
  private static final String AFTER_A_SKILL = "the kitchen";

  /** Outside its terminal, only an extension can move pi to an earlier message. */
  private static final String EXTENSION =
      """
      export default pi => pi.registerCommand("back", {handler: async (words, context) => {
        const prompt = context.sessionManager.getBranch().findLast(e => e.message?.role == "user");
        await context.navigateTree(prompt.id, {summarize: true});
        pi.sendMessage({customType: "note", content: "went back", display: true});
      }});
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {RealPi.VERSION, RealPi.OLDER})
  void rowsAndEntriesAreThoseOfPisOwnReader(String version) throws Exception {
    try (RealPi pi = new RealPi(folder, version);
        SessionControl control = pi.open()) {
      SessionRef ref = makeHistory(pi);

      List<SessionRow> rows = new ArrayList<>();
      for (JsonNode own : pi.ownListing()) {
        SessionRow row = row(own);
        rows.add(row);
        List<SessionEntry> expected = new ArrayList<>();
        pi.ownBranch(row.ref()).forEach(record -> expected.addAll(entries(record)));
        assertThat(inFull(Conversations.read(pi.adapter(), pi.lab.environment, row.ref())))
            .containsExactlyElementsOf(inFull(expected));
      }
      assertThat(control.list(SessionQuery.builder().harnesses(HarnessId.PI).build()).sessions())
          .containsExactlyInAnyOrderElementsOf(rows)
          .map(row -> row.title().orElseThrow())
          .containsExactlyInAnyOrder("rich", AFTER_A_FILE);

      PlainSearch.of(control, HarnessId.PI).assertFindsPieces(control, 15, 80);
      List<SessionEntry> entries = Conversations.read(pi.adapter(), pi.lab.environment, ref);
      assertThat(pi.fingerprint(ref)).contains("a wrong turn", "\"branch_summary\"");
      assertThat(Conversations.shown(entries))
          .containsSubsequence(
              "user: " + AFTER_A_FILE,
              "reasoning: It is in a file.",
              "tool_call read: {\"path\":\"note.txt\"}",
              "tool_result read: buy milk",
              "context: went back",
              "user: " + AFTER_A_SKILL,
              "context: $ echo hi\nhi\n",
              "context: [image]",
              "user: after the compaction")
          .doesNotContain("user: a wrong turn")
          .anyMatch(entry -> entry.startsWith("context: Interrupted"))
          .anyMatch(entry -> entry.startsWith("context: Error: 404"))
          .anyMatch(entry -> entry.startsWith("compaction: "));
      assertThat(entries.stream().flatMap(entry -> entry.tokens().stream()))
          .contains(
              TokenCounts.of(
                  (long) Script.INPUT - Script.CACHED,
                  (long) Script.OUTPUT,
                  (long) Script.CACHED,
                  0L));
    }
  }

  @Test
  void aLongSessionIsExportedInLittleMemory() throws Exception {
    int count = 100_000;
    try (RealPi pi = new RealPi(folder, RealPi.VERSION)) {
      SessionRef ref = pi.create("hello");
      Path file = pi.file(ref).orElseThrow();
      List<String> lines = Files.readAllLines(file);
      String parent = Lab.parse(lines.get(lines.size() - 1)).path("id").asText();
      try (Writer out = Files.newBufferedWriter(file, APPEND)) {
        for (int i = 0; i < count; i++) {
          out.write(PiMessages.generated("g" + i, i == 0 ? parent : "g" + (i - 1)) + "\n");
        }
      }

      LongConversation.assertExports(pi.lab, ref, count, count * 1000L);
    }
  }

  /** Makes a session and a fork of it, and returns the first. */
  static SessionRef makeHistory(RealPi pi) throws Exception {
    Path agent = pi.lab.home.resolve(".pi/agent");
    Files.writeString(pi.lab.project.resolve("note.txt"), "buy milk");
    Files.writeString(
        Files.createDirectories(agent.resolve("skills/tidy")).resolve("SKILL.md"),
        "---\nname: tidy\ndescription: Tidies a room.\n---\nPut things away.\n");
    Files.writeString(
        Files.createDirectories(agent.resolve("extensions")).resolve("back.js"), EXTENSION);
    Files.writeString(
        agent.resolve("settings.json"), "{\"compaction\": {\"keepRecentTokens\": 1}}");
    pi.model.script.when(
        "read the note",
        Script.Reply.text("Let me look.")
            .thinking("It is in a file.")
            .calling("read", "{\"path\":\"note.txt\"}"));

    SessionRef ref = pi.run("@note.txt", "-p", AFTER_A_FILE);
    String file = pi.file(ref).orElseThrow().toString();
    try (PiRpc rpc = new PiRpc(pi, "--session", file)) {
      rpc.say("read the note");
      rpc.say("a wrong turn");
      rpc.call("prompt", Map.of("message", "/back"));
      rpc.say("/skill:tidy " + AFTER_A_SKILL);
      rpc.call("bash", Map.of("command", "echo hi"));
      Object image = Map.of("type", "image", "mimeType", "image/png", "data", PiMessages.PICTURE);
      rpc.turn("prompt", Map.of("message", "see this", "images", List.of(image)));
      rpc.call("compact", Map.of());
      rpc.say("after the compaction");

      rpc.call("prompt", Map.of("message", "SLOW"));
      Lab.await("the answer to begin", () -> !rpc.linesWith("\"delta\":\".\"").isEmpty());
      rpc.turn("abort", Map.of());
      rpc.call("set_model", Map.of("provider", "broken", "modelId", "none"));
      rpc.say("are you there?");

      rpc.call("clone", Map.of());
      rpc.call("switch_session", Map.of("sessionPath", file));
      rpc.call("set_session_name", Map.of("name", "rich"));
    }
    return ref;
  }

  /** pi's picker shows the file before the first prompt, too. */
  private static SessionRow row(JsonNode own) throws Exception {
    return SessionRow.builder(
            SessionRef.of(HarnessId.PI, own.path("id").asText()),
            Instant.parse(own.path("modified").asText()))
        .title(own.path("name").asText(own.path("firstMessage").asText().split("</file>", 2)[1]))
        .cwd(own.path("cwd").asText())
        .createdAt(Instant.parse(own.path("created").asText()))
        .sizeBytes(Files.size(Path.of(own.path("path").asText())))
        .build();
  }

  private static List<SessionEntry> entries(JsonNode record) {
    String summary = record.path("summary").asText();
    return switch (record.path("type").asText()) {
      case "message" -> ofMessage(record.path("message"));
      case "compaction" ->
          List.of(entry(record, Kind.COMPACTION, summary).tokens(tokens(record)).build());
      case "branch_summary" ->
          List.of(entry(record, Kind.CONTEXT, summary).tokens(tokens(record)).build());
      case "custom_message" -> List.of(context(record, text(record)));
      default -> List.of();
    };
  }

  private static List<SessionEntry> ofMessage(JsonNode message) {
    String role = message.path("role").asText();
    String text = text(message);
    if (role.equals("system")) {
      String sections =
          message
              .path("sections")
              .valueStream()
              .map(JsonNode::asText)
              .collect(Collectors.joining("\n"));
      return sections.isEmpty() ? List.of() : List.of(context(message, sections));
    }
    if (role.equals("bashExecution")) {
      String command = message.path("command").asText();
      return List.of(context(message, "$ " + command + "\n" + message.path("output").asText()));
    }
    for (String typed : List.of(AFTER_A_FILE, AFTER_A_SKILL)) {
      if (text.endsWith(typed)) {
        return List.of(
            context(message, text.replace(typed, "").strip()),
            entry(message, Kind.USER, typed).build());
      }
    }
    List<SessionEntry> entries = new ArrayList<>(PiMessages.entries(message));
    if (message.path("content").findValuesAsText("type").contains("image")) {
      entries.add(context(message, "[image]"));
    }
    if (message.has("errorMessage")) {
      String how = message.path("stopReason").asText().equals("error") ? "Error" : "Interrupted";
      entries.add(context(message, how + ": " + message.path("errorMessage").asText()));
    }
    return entries;
  }
}
