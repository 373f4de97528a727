package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the calls of a model from one log. Those of its subagents are there too. */
final class Calls {
  private static final String RECORD = "session.usage_record";
  private static final String COMPACTION = "session.compaction_complete";
  private static final List<String> COUNTS =
      List.of("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens");
  private static final String SHUTDOWN = "session.shutdown";

  /** Subagents that run side by side put their events between a call's record and its message. */
  private static final int LINES_BETWEEN = 16;

  private static final MarkedLines LINES =
      new MarkedLines(
          List.of(RECORD, COMPACTION, SHUTDOWN),
          RecordKeys.of(
              "type id timestamp data eventsFileSizeBytes",
              "usage compactionTokensUsed modelMetrics"));

  private final UsageCollector usage;
  private JsonNode earlierTotals = Json.object();
  private boolean hasRecords;

  private Calls(UsageCollector usage) {
    this.usage = usage;
  }

  /** Offers each call under the id of its event, which a fork's copy has too. */
  static void read(Path log, UsageCollector usage, Scan scan) {
    LINES.read(log, usage, scan, new Calls(usage)::take);
  }

  /** Returns the usage of the call that ends with a message, or a missing node. */
  static JsonNode usageOf(JsonNode event, Line at, JsonLines log) throws IOException {
    JsonNode data = event.path("data");
    boolean endsACall =
        data.has("apiCallId")
            && data.path("chunkIndex").asInt() + 1 >= data.path("chunkCount").asInt();
    Line line = endsACall ? log.lineBefore(at.start()) : null;
    for (int i = 0; line != null && i < LINES_BETWEEN; i++, line = log.lineBefore(line.start())) {
      if (log.contains(line, RECORD)) {
        JsonNode used = log.parse(line, Events.KEYS.named()).at("/data/usage");
        if (used.path("apiCallId").equals(data.path("apiCallId"))) {
          return used;
        }
      }
    }
    return MissingNode.getInstance();
  }

  static @Nullable TokenCounts tokens(JsonNode used) {
    return Tokens.of(
            used.path("inputTokens"),
            used.path("outputTokens"),
            used.path("cacheReadTokens"),
            used.path("cacheWriteTokens"))
        .lessCachedInput()
        .counts();
  }

  private void take(JsonNode event) {
    String id = event.path("id").asText();
    JsonNode data = event.path("data");
    switch (event.path("type").asText()) {
      case RECORD -> {
        hasRecords = true;
        offer(id, event, data.at("/usage/model").asText(), data.path("usage"));
      }
      case COMPACTION -> {
        JsonNode used = data.path("compactionTokensUsed");
        offer(id, event, used.path("model").asText(), used);
      }
      case SHUTDOWN -> {
        if (!hasRecords) {
          takeTotals(id, event);
        }
      }
      default -> {
        // Its text only mentions one of the types.
      }
    }
  }

  /**
   * Counts a run of a release that stored only totals. Those that also state the log's size go on
   * from the run before, and the others start from nothing.
   */
  private void takeTotals(String id, JsonNode shutdown) {
    JsonNode earlier =
        shutdown.path("data").has("eventsFileSizeBytes") ? earlierTotals : Json.object();
    JsonNode totals = shutdown.at("/data/modelMetrics");
    totals.forEachEntry(
        (model, total) -> {
          ObjectNode added = Json.object();
          for (String count : COUNTS) {
            long before = earlier.path(model).path("usage").path(count).asLong();
            added.put(count, total.path("usage").path(count).asLong() - before);
          }
          offer(id + " " + model, shutdown, model, added);
        });
    earlierTotals = totals;
  }

  private void offer(String id, JsonNode event, String model, JsonNode used) {
    TokenCounts tokens = tokens(used);
    if (tokens != null) {
      Instant time = Json.time(event.path("timestamp"));
      usage.call(ModelCall.builder().id(id).time(time).model(model).tokens(tokens).build());
    }
  }
}
