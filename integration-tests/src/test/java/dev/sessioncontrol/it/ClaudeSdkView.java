package dev.sessioncontrol.it;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.COMPACTION;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts what the Agent SDK reads into our terms. */
final class ClaudeSdkView {
  private static final Pattern COMMAND =
      Pattern.compile("(?s)<command-name>(.*)</command-name>.*<command-args>(.*)</command-args>");

  private ClaudeSdkView() {}

  /** Checks that we list what the SDK lists, and returns our rows. */
  static List<SessionRow> assertSameRows(RealClaude claude, SessionControl control)
      throws Exception {
    Map<SessionRef, String> own = new HashMap<>();
    claude.ownListing().forEach((ref, row) -> own.put(ref, describe(row)));
    SessionPage page = control.list(SessionQuery.builder().state(SessionQuery.State.ALL).build());
    assertThat(page.problems()).isEmpty();
    assertThat(page.sessions().stream().collect(toMap(SessionRow::ref, ClaudeSdkView::describe)))
        .isEqualTo(own);
    return page.sessions();
  }

  /**
   * Returns the SDK's messages. It starts at the last compaction, so it is also shown the
   * transcript as that was before each one.
   */
  static List<JsonNode> messages(RealClaude claude, SessionRef ref) throws Exception {
    Path transcript = claude.transcript(ref);
    List<String> lines = Files.readAllLines(transcript);
    Map<String, JsonNode> byId = new LinkedHashMap<>();
    for (int end = 1; end <= lines.size(); end++) {
      if (end == lines.size() || lines.get(end).contains("\"subtype\":\"compact_boundary\"")) {
        String id = UUID.randomUUID().toString();
        Path copy = Files.write(transcript.resolveSibling(id + ".jsonl"), lines.subList(0, end));
        claude
            .sdk("getSessionMessages", id)
            .forEach(message -> byId.putIfAbsent(message.path("uuid").asText(), message));
        Files.delete(copy);
      }
    }
    return List.copyOf(byId.values());
  }

  static List<SessionEntry> entries(List<JsonNode> messages) {
    Map<String, JsonNode> lastOfCall = new HashMap<>();
    messages.forEach(message -> lastOfCall.put(message.at("/message/id").asText(), message));
    Map<String, String> tools = new HashMap<>();
    List<SessionEntry> entries = new ArrayList<>();
    for (JsonNode message : messages) {
      JsonNode content = message.at("/message/content");
      String model = message.at("/message/model").asText("");
      boolean byModel = !model.isEmpty() && !model.equals("<synthetic>");
      boolean last = byModel && message.equals(lastOfCall.get(message.at("/message/id").asText()));
      for (JsonNode part : content.isArray() ? content : List.of(content)) {
        entries.add(
            entry(message, part, tools)
                .time(Instant.parse(message.path("timestamp").asText()))
                .model(byModel ? model : null)
                .tokens(last ? tokens(message.at("/message/usage")) : null)
                .build());
      }
    }
    return entries;
  }

  private static SessionEntry.Builder entry(
      JsonNode message, JsonNode part, Map<String, String> tools) {
    return switch (part.path("type").asText("text")) {
      case "thinking" -> SessionEntry.builder(REASONING, part.path("thinking").asText());
      case "tool_use" -> {
        tools.put(part.path("id").asText(), part.path("name").asText());
        yield SessionEntry.builder(TOOL_CALL, part.path("input").toString())
            .tool(part.path("name").asText())
            .callId(part.path("id").asText());
      }
      case "tool_result" -> {
        JsonNode content = part.path("content");
        String call = part.path("tool_use_id").asText();
        String text = String.join("\n", content.findValuesAsText("text"));
        yield SessionEntry.builder(TOOL_RESULT, content.isArray() ? text : content.asText())
            .tool(tools.get(call))
            .callId(call);
      }
      case "image" -> SessionEntry.builder(CONTEXT, "[image]");
      default -> said(message, part.isTextual() ? part.asText() : part.path("text").asText());
    };
  }

  private static SessionEntry.Builder said(JsonNode message, String text) {
    Matcher command = COMMAND.matcher(text);
    if (message.path("isCompactSummary").asBoolean()) {
      return SessionEntry.builder(COMPACTION, text);
    }
    if (command.find()) {
      return SessionEntry.builder(USER, (command.group(1) + " " + command.group(2)).strip());
    }
    boolean injected =
        text.matches("(?s)(<local-command-|<ide_|\\[Request interrupted).*")
            || message.at("/message/model").asText().equals("<synthetic>")
            || (message.hasNonNull("parent_tool_use_id")
                && message.path("type").asText().equals("user"));
    return SessionEntry.builder(
        injected ? CONTEXT : message.path("type").asText().equals("user") ? USER : ASSISTANT, text);
  }

  /** A fork has zeros for what a compaction had preserved. */
  private static TokenCounts tokens(JsonNode usage) {
    return usage.path("output_tokens").asLong() == 0
        ? null
        : TokenCounts.of(
            usage.path("input_tokens").asLong(),
            usage.path("output_tokens").asLong(),
            usage.path("cache_read_input_tokens").asLong(),
            usage.has("cache_creation_input_tokens")
                ? usage.path("cache_creation_input_tokens").asLong()
                : null);
  }

  private static String describe(JsonNode own) {
    return List.of(
            own.path("summary").asText(),
            own.path("cwd").asText(),
            own.path("gitBranch").asText().replaceFirst("^HEAD$", ""),
            own.path("createdAt").asLong(),
            own.path("fileSize").asLong(),
            own.path("archived").asBoolean())
        .toString();
  }

  private static String describe(SessionRow row) {
    return List.of(
            row.title().orElse(""),
            row.cwd().orElse(""),
            row.gitBranch().orElse(""),
            row.createdAt().map(Instant::toEpochMilli).orElse(0L),
            row.sizeBytes().orElseThrow(),
            row.archived())
        .toString();
  }
}
