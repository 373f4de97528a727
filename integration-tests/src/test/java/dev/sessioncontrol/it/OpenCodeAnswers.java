package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Puts what OpenCode's routes answer, and what the library reads, into one form. The answers are
 * mapped here with none of the library's code.
 */
final class OpenCodeAnswers {
  /** What a subagent's first prompt starts with, in version 2. */
  private static final String PREAMBLE = "You are a subagent spawned by another session.";

  private final List<SessionEntry> entries = new ArrayList<>();
  private Instant time;
  private int startOfMessage;

  private OpenCodeAnswers() {}

  /** Returns our entries, which must be the same from the database and through the server. */
  static List<SessionEntry> ours(RealOpenCode openCode, SessionRef session) throws Exception {
    Lab lab = openCode.lab;
    List<SessionEntry> stored = Conversations.read(openCode.adapter(), lab.environment, session);
    HarnessContext served =
        HarnessContext.builder(openCode.harness)
            .environment(lab.environment)
            .endpoint(openCode.server().url)
            .credentials(openCode.credentials())
            .build();
    assertSame(Conversations.read(openCode.adapter(), served, session), stored);
    return stored;
  }

  static void assertSame(List<SessionEntry> actual, List<SessionEntry> expected) {
    assertThat(Conversations.shown(actual)).isEqualTo(Conversations.shown(expected));
    assertThat(actual).usingRecursiveComparison().isEqualTo(expected);
  }

  /** Searches for pieces of what is stored, in the database and, for a few, through the server. */
  static void assertSearches(RealOpenCode openCode) throws Exception {
    try (SessionControl stored = openCode.open();
        SessionControl served = openCode.through(openCode.server()).build()) {
      PlainSearch plain = PlainSearch.of(stored, openCode.harness);
      plain.assertFindsPieces(stored, 1, 60);
      plain.assertFindsPieces(served, 2, 3);
    }
  }

  /** Checks that the rows are those of a listing by either version's routes. */
  static void assertRows(
      JsonNode own, SessionControl control, SessionRef renamedAndPinned, SessionRef archived) {
    SessionQuery all =
        SessionQuery.builder()
            .harnesses(archived.harness())
            .state(SessionQuery.State.ALL)
            .children(true)
            .build();
    assertThat(control.list(all).sessions().stream().map(OpenCodeAnswers::row))
        .containsExactlyElementsOf(own.valueStream().map(OpenCodeAnswers::row).toList());
    assertThat(control.find(renamedAndPinned).orElseThrow().title()).contains("renamed");
    assertThat(control.find(renamedAndPinned).orElseThrow().pinned()).contains(true);
    assertThat(control.find(archived).orElseThrow().archived()).isTrue();
  }

  /** Maps the messages of version 1's first engine, oldest first. */
  static List<SessionEntry> ofClassic(Stream<JsonNode> messages) {
    OpenCodeAnswers answers = new OpenCodeAnswers();
    messages.forEach(answers::classic);
    return answers.entries;
  }

  /** Maps the messages of {@code /api/session/ID/message}, oldest first. */
  static List<SessionEntry> ofApi(Stream<JsonNode> messages) {
    OpenCodeAnswers answers = new OpenCodeAnswers();
    messages.forEach(answers::api);
    return answers.entries;
  }

  private static List<Object> row(SessionRow row) {
    return List.of(
        row.ref().id(),
        row.title().orElse(""),
        row.cwd().orElse(""),
        row.parent().map(SessionRef::id).orElse(""),
        row.model().orElse(""),
        row.archived(),
        row.createdAt().orElseThrow().toEpochMilli(),
        row.updatedAt().toEpochMilli());
  }

  private static List<Object> row(JsonNode session) {
    return List.of(
        session.path("id").asText(),
        session.path("title").asText(),
        session.path("directory").asText(session.at("/location/directory").asText()),
        session.path("parentID").asText(),
        session.at("/model/id").asText(),
        session.path("time").has("archived"),
        session.at("/time/created").asLong(),
        session.at("/time/updated").asLong());
  }

  private void classic(JsonNode message) {
    JsonNode info = message.path("info");
    start(info);
    Kind spoken =
        info.path("role").asText().equals("user")
            ? Kind.USER
            : info.path("summary").asBoolean() ? Kind.COMPACTION : Kind.ASSISTANT;
    for (JsonNode part : message.path("parts")) {
      JsonNode state = part.path("state");
      switch (part.path("type").asText()) {
        case "text" -> add(part.has("synthetic") ? Kind.CONTEXT : spoken, part.path("text"));
        case "subtask" -> add(Kind.USER, part.path("prompt"));
        case "reasoning" -> add(Kind.REASONING, part.path("text"));
        case "file" -> attachment(part, "filename");
        case "tool" ->
            tool(
                part.path("tool"),
                part.path("callID"),
                state,
                state.path("output").asText() + state.path("error").asText());
        default -> {}
      }
    }
    // A summary that Kilo makes in chunks has no step.
    if (spoken == Kind.COMPACTION || message.findValuesAsText("type").contains("step-start")) {
      madeBy(info.path("modelID"), info.path("tokens"));
    }
    add(Kind.CONTEXT, info.at("/error/data/message"));
  }

  private void api(JsonNode message) {
    start(message);
    switch (message.path("type").asText()) {
      case "user" -> {
        String text = message.path("text").asText();
        add(Kind.CONTEXT, text.startsWith(PREAMBLE) ? PREAMBLE : "");
        add(Kind.USER, text.replace(PREAMBLE + "\n", ""));
        message.path("files").forEach(file -> attachment(file, "name"));
      }
      case "assistant" -> message.path("content").forEach(this::content);
      case "compaction" -> add(Kind.COMPACTION, message.path("summary"));
      case "shell" ->
          add(
              Kind.CONTEXT,
              "$ %s\n%s"
                  .formatted(
                      message.path("command").asText(), message.at("/output/output").asText()));
      default -> add(Kind.CONTEXT, message.path("text"));
    }
    madeBy(message.at("/model/id"), message.path("tokens"));
    String error = message.at("/error/message").asText();
    if (!entries.isEmpty() && !entries.get(entries.size() - 1).text().equals(error)) {
      add(Kind.CONTEXT, error);
    }
  }

  private void content(JsonNode item) {
    JsonNode state = item.path("state");
    switch (item.path("type").asText()) {
      case "text" -> add(Kind.ASSISTANT, item.path("text"));
      case "reasoning" -> add(Kind.REASONING, item.path("text"));
      default ->
          tool(
              item.path("name"),
              item.path("id"),
              state,
              state.has("structured") && !state.has("error")
                  ? state.path("structured").toString()
                  : String.join("\n", state.path("content").findValuesAsText("text"))
                      + state.at("/error/message").asText());
    }
  }

  private void start(JsonNode holder) {
    time = Instant.ofEpochMilli(holder.at("/time/created").asLong());
    startOfMessage = entries.size();
  }

  private void add(Kind kind, JsonNode text) {
    add(kind, text.asText());
  }

  private void add(Kind kind, String text) {
    int last = entries.size() - 1;
    if (!text.isBlank()) {
      boolean joins = last >= startOfMessage && entries.get(last).kind() == kind;
      String whole = joins ? entries.remove(last).text() + "\n" + text : text;
      entries.add(SessionEntry.builder(kind, whole).time(time).build());
    }
  }

  private void attachment(JsonNode file, String name) {
    String what = file.path("mime").asText().equals("image/png") ? "image" : "file";
    add(Kind.CONTEXT, "[" + what + " " + file.path(name).asText() + "]");
  }

  private void tool(JsonNode name, JsonNode id, JsonNode state, String result) {
    Stream.of(
            SessionEntry.builder(Kind.TOOL_CALL, state.path("input").toString()),
            SessionEntry.builder(Kind.TOOL_RESULT, result))
        .forEach(
            entry -> entries.add(entry.time(time).tool(name.asText()).callId(id.asText()).build()));
  }

  private void madeBy(JsonNode model, JsonNode tokens) {
    TokenCounts counts =
        tokens.path("input").asLong() == 0
            ? null
            : TokenCounts.of(
                tokens.path("input").asLong(),
                tokens.path("output").asLong() + tokens.path("reasoning").asLong(),
                tokens.at("/cache/read").asLong(),
                tokens.at("/cache/write").asLong());
    for (int i = entries.size() - 1; i >= startOfMessage; i--) {
      if (!List.of(Kind.TOOL_RESULT, Kind.CONTEXT).contains(entries.get(i).kind())) {
        entries.set(i, entries.get(i).toBuilder().model(model.asText()).tokens(counts).build());
        counts = null;
      }
    }
  }
}
