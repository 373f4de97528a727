package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.JsonLines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * Reads the calls of a model from a file, whether or not their messages still stand. A message
 * keeps its id when it is written again, and in a fork.
 */
final class StoredCalls {
  private static final String KEYS =
      "$set messages id type timestamp model tokens input output cached thoughts";
  private static final MarkedLines LINES = new MarkedLines(List.of("\"tokens\""), KEYS);

  private StoredCalls() {}

  static void read(Chat chat, UsageCollector usage, Scan scan) {
    Path file = chat.file().path();
    if (ChatFile.isLegacy(file)) {
      offer(JsonLines.read(file, StoredCalls::onlyRecord), chat, usage);
    } else {
      LINES.read(file, usage, scan, record -> offer(record, chat, usage));
    }
  }

  private static JsonNode onlyRecord(JsonLines lines) throws IOException {
    JsonNode record =
        new Records(lines, /* legacy= */ true).header(RecordKeys.of(KEYS, "").named());
    if (!record.isObject()) {
      throw new IOException("it is not valid JSON");
    }
    return record;
  }

  /** A record is a message, or holds a list of them. */
  private static void offer(JsonNode record, Chat chat, UsageCollector usage) {
    record.path("messages").forEach(message -> offer(message, chat, usage));
    record.path("$set").path("messages").forEach(message -> offer(message, chat, usage));
    if (Messages.isFromModel(record)) {
      Instant time = Json.time(record.path("timestamp"));
      usage.call(
          ModelCall.builder()
              .id(Json.text(record.path("id")))
              // A fork starts anew, and its messages keep their times.
              .copied(time != null && chat.created() != null && time.isBefore(chat.created()))
              .time(time)
              .model(Json.text(record.path("model")))
              .tokens(Messages.tokens(record.path("tokens")))
              .build());
    }
  }
}
