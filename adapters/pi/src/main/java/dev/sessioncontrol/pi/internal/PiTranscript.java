package dev.sessioncontrol.pi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the messages that pi shows on resuming. A session is a tree: its last entry is the leaf,
 * and each entry names its parent. The first format has no parents and is one branch.
 */
final class PiTranscript {
  static final Set<String> KEYS =
      Set.of("type", "id", "parentId", "timestamp", "message", "role", "content", "text");

  private static final JsonTranscript TRANSCRIPT = new JsonTranscript(KEYS, PiTranscript::message);

  private PiTranscript() {}

  static void read(Path file, TranscriptCollector page, Deadline deadline) {
    try (JsonLines lines = JsonLines.open(file)) {
      long end = JsonTranscript.end(lines, page.position());
      String wanted = null;
      for (Line line = lines.lineBefore(end); line != null; line = lines.lineBefore(line.start())) {
        deadline.check("reading a transcript");
        JsonNode entry = lines.parse(line, KEYS);
        if (!entry.has("type") || (wanted != null && !wanted.equals(entry.path("id").asText()))) {
          continue;
        }
        if (!TRANSCRIPT.offer(lines, line, entry, Long.toString(line.end()), page)
            || entry.path("parentId").isNull()) {
          return;
        }
        wanted = Json.text(entry.path("parentId"));
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** What extensions inject, tool results and summaries have types or roles of their own. */
  static Optional<TranscriptMessage> message(JsonNode entry) {
    if (!entry.path("type").asText().equals("message")) {
      return Optional.empty();
    }
    JsonNode message = entry.path("message");
    JsonNode time = (message.path("timestamp").isNumber() ? message : entry).path("timestamp");
    return JsonTranscript.message(
        message.path("role").asText(),
        JsonTranscript.text(message.path("content")),
        Json.time(time));
  }
}
