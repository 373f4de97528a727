package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Pages backwards through the log that Grok replays on resuming. Grok joins a stream's chunks
 * before it writes them, and leaves the turns that a rewind dropped in place, with a marker after
 * them.
 */
final class GrokTranscript {
  static final String FILE = "updates.jsonl";

  private static final String PROMPT = "user_message_chunk";
  private static final Set<String> KEYS =
      Set.of(
          "timestamp",
          "params",
          "update",
          "sessionUpdate",
          "content",
          "type",
          "text",
          "_meta",
          "agentTimestampMs",
          "promptIndex",
          "target_prompt_index",
          "hideFromScrollback",
          "hostTurn",
          "displayText");
  private static final JsonTranscript TRANSCRIPT =
      new JsonTranscript(KEYS, GrokTranscript::message);

  private GrokTranscript() {}

  static void read(Path file, TranscriptCollector page, Deadline deadline) {
    if (!StoreFiles.exists(file) && page.position().isEmpty()) {
      return;
    }
    try (JsonLines lines = JsonLines.open(file)) {
      long end = JsonTranscript.end(lines, page.position());
      for (Line line = lines.lineBefore(end); line != null; line = lines.lineBefore(end)) {
        deadline.check("reading a transcript");
        JsonNode entry = lines.parse(line, KEYS);
        if (!TRANSCRIPT.offer(lines, line, entry, Long.toString(line.end()), page)) {
          return;
        }
        JsonNode update = params(entry).path("update");
        end =
            update.path("sessionUpdate").asText().equals("rewind_marker")
                ? startOfPrompt(
                    lines, line.start(), update.path("target_prompt_index").asLong(), deadline)
                : line.start();
      }
      lines.checkHoldsRecords();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Returns where the last prompt with an index starts, or {@code end} if there is none. */
  private static long startOfPrompt(JsonLines lines, long end, long index, Deadline deadline)
      throws IOException {
    long start = end;
    for (Line line = lines.lineBefore(end); line != null; line = lines.lineBefore(line.start())) {
      deadline.check("reading a transcript");
      JsonNode update = params(lines.parse(line, KEYS)).path("update");
      long found =
          update.path("sessionUpdate").asText().equals(PROMPT)
              ? update.at("/_meta/promptIndex").asLong(Long.MAX_VALUE)
              : Long.MAX_VALUE;
      if (found == index) {
        // A prompt has a line for each of its parts.
        start = line.start();
      } else if (start < end || found < index) {
        break;
      }
    }
    return start;
  }

  /** Older logs have no envelope. */
  private static JsonNode params(JsonNode entry) {
    return entry.has("params") ? entry.path("params") : entry;
  }

  private static Optional<TranscriptMessage> message(JsonNode entry) {
    JsonNode update = params(entry).path("update");
    JsonNode content = update.path("content");
    boolean injected =
        update.at("/_meta/hideFromScrollback").asBoolean()
            || update.at("/_meta/hostTurn").asBoolean();
    if (injected || !content.path("type").asText().equals("text")) {
      return Optional.empty();
    }
    String role =
        switch (update.path("sessionUpdate").asText()) {
          case PROMPT -> "user";
          case "agent_message_chunk" -> "assistant";
          default -> "";
        };
    Instant time = Json.time(params(entry).at("/_meta/agentTimestampMs"));
    if (time == null && entry.path("timestamp").isIntegralNumber()) {
      time = Instant.ofEpochMilli(TimeUnit.SECONDS.toMillis(entry.path("timestamp").longValue()));
    }
    return JsonTranscript.message(
        role, content.at("/_meta/displayText").asText(content.path("text").asText()), time);
  }
}
