package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads the calls of a model from a transcript. Each line of a call repeats its tokens, and a fork
 * keeps its id.
 */
final class StoredCalls {
  private static final MarkedLines LINES =
      new MarkedLines(
          List.of("output_tokens\""),
          "type uuid timestamp requestId forkedFrom message id model usage input_tokens"
              + " output_tokens cache_read_input_tokens cache_creation_input_tokens");

  private StoredCalls() {}

  static void read(Path file, UsageCollector usage, Scan scan) {
    LINES.read(
        file,
        usage,
        scan,
        record -> {
          Link link = Link.of(record);
          if (link.role() == Link.Role.ANSWER) {
            usage.call(
                ModelCall.builder()
                    .id(link.call())
                    .copied(record.has("forkedFrom"))
                    .time(Json.time(record.path("timestamp")))
                    .model(Json.text(record.path("message").path("model")))
                    .tokens(Messages.tokens(record))
                    .build());
          }
        });
  }
}
