package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what each turn of a session used, rewound ones too. That is in {@code usage.json}, by
 * model. The log has sums as well, but they lack the subagents that ran in the background, so they
 * serve only for turns from before the session had that file.
 */
final class StoredTurns {
  static final String FILE = "usage.json";

  /** A tick is a ten-billionth of a dollar. */
  private static final int DIGITS_OF_A_TICK = 10;

  private static final String SUMS =
      "inputTokens outputTokens cachedReadTokens cacheCreationTokens costUsdTicks ";
  private static final RecordKeys KEYS =
      RecordKeys.of(SUMS + "turns turnNumber endedAt primaryModelId", "modelUsage");
  private static final MarkedLines LOG =
      new MarkedLines(
          List.of(Updates.TURN_END, "\"modelId\""),
          SUMS
              + "timestamp params update sessionUpdate _meta agentTimestampMs modelId prompt_id"
              + " usage");

  private final SummaryFile summary;
  private final UsageCollector usage;
  private @Nullable String promptedModel;

  private StoredTurns(SummaryFile summary, UsageCollector usage) {
    this.summary = summary;
    this.usage = usage;
  }

  static void read(SummaryFile summary, UsageCollector usage, Scan scan) {
    new StoredTurns(summary, usage).read(scan);
  }

  private void read(Scan scan) {
    JsonNode turns =
        JsonLines.readIfPresent(summary.folder().resolve(FILE), StoredTurns::turnsIn).orElse(null);
    if (turns == null) {
      logged(scan).forEach(usage::call);
      return;
    }
    turns.forEach(this::offer);
    // A fork that was cut may have a turn only in its log, which its source counts by another id.
    loggedBefore(turns.path(0), scan).stream().filter(call -> !call.copied()).forEach(usage::call);
  }

  private static Optional<JsonNode> turnsIn(JsonLines lines) throws IOException {
    JsonNode turns =
        ShortStrings.parse(
                lines.bytes(new JsonLines.Line(0, lines.size())),
                lines.size(),
                KEYS,
                ShortStrings.PREVIEW)
            .path("turns");
    if (!turns.isArray()) {
      throw new IOException("it is not JSON with a list of turns");
    }
    return Optional.of(turns);
  }

  private void offer(JsonNode turn) {
    JsonNode byModel = turn.path("modelUsage");
    if (byModel.isEmpty()) {
      offer(turn, turn.path("primaryModelId").asText(""), turn);
    }
    byModel.properties().forEach(sums -> offer(turn, sums.getKey(), sums.getValue()));
  }

  /** A turn has no id here, but a fork keeps its number and the nanosecond of its end. */
  private void offer(JsonNode turn, String model, JsonNode sums) {
    JsonNode end = turn.path("endedAt");
    String id = turn.path("turnNumber").asText() + " " + end.asText() + " " + model;
    usage.call(call(sums, Json.time(end)).id(end.isTextual() ? id : null).model(model).build());
  }

  /** Returns a call for the end of each turn in the log, oldest first. */
  private List<ModelCall> logged(Scan scan) {
    List<ModelCall> calls = new ArrayList<>();
    Path log = summary.folder().resolve(GrokTranscript.FILE);
    if (StoreFiles.exists(log)) {
      LOG.read(log, usage, scan, record -> take(record, calls));
    }
    return calls;
  }

  private void take(JsonNode record, List<ModelCall> calls) {
    JsonNode update = Updates.update(record);
    String model = Json.text(update.at("/_meta/modelId"));
    if (Updates.type(record).equals(Updates.TURN_END)) {
      calls.add(
          call(update.path("usage"), Updates.time(record))
              .id(Json.text(update.path("prompt_id")))
              .model(promptedModel)
              .build());
    } else if (model != null && Updates.type(record).equals(Updates.PROMPT)) {
      promptedModel = model;
    }
  }

  /** The two files time the end of a turn a moment apart, so the nearest is the same turn. */
  private List<ModelCall> loggedBefore(JsonNode turn, Scan scan) {
    Instant end = Json.time(turn.path("endedAt"));
    if (end == null || turn.path("turnNumber").asLong() <= 1) {
      return List.of();
    }
    List<ModelCall> logged = logged(scan);
    return logged.stream()
        .min(
            Comparator.comparing(
                call -> Duration.between(call.time().orElse(Instant.EPOCH), end).abs()))
        .map(same -> logged.subList(0, logged.indexOf(same)))
        .orElse(List.of());
  }

  private ModelCall.Builder call(JsonNode sums, @Nullable Instant time) {
    Long ticks = Json.count(sums.path("costUsdTicks"));
    return ModelCall.builder()
        .copied(time != null && summary.row().createdAt().filter(time::isBefore).isPresent())
        .time(time)
        .tokens(Updates.counts(sums))
        .cost(ticks == null ? null : BigDecimal.valueOf(ticks, DIGITS_OF_A_TICK));
  }
}
