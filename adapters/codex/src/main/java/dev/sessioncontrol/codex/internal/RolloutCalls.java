package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the calls of a model from one rollout, once.
 *
 * <p>An older fork or spawned agent starts with a copy of its source's lines, with new times, and a
 * count has no id. So a call goes by its turn, its place in that turn and its tokens, which are the
 * same in every copy, be it a usage record or a count.
 */
final class RolloutCalls {
  private static final MarkedLines LINES =
      new MarkedLines(
          List.of(
              "token_usage_record\"",
              "total_token_usage\"",
              "\"turn_context\"",
              "\"task_started\"",
              "\"turn_started\"",
              "\"session_meta\""),
          """
          type timestamp payload id turn_id thread_id model usage info last_token_usage
          total_token_usage input_tokens cached_input_tokens cache_write_input_tokens output_tokens
          """);

  /** Early releases numbered the turns of each run, where later ones give each a UUID. */
  private static final int SHORTEST_UNIQUE_ID = 32;

  private final Rollout rollout;
  private final LazyWalk walk;
  private final UsageCollector usage;
  private final Scan scan;
  private final Map<String, Integer> callsByTurn = new HashMap<>();

  /** The turn's id. Until a turn has one, that of the thread in which the history began. */
  private String turn;

  private @Nullable String model;
  private @Nullable RolloutRecord lastReport;

  RolloutCalls(Rollout rollout, LazyWalk walk, UsageCollector usage, Scan scan) {
    this.rollout = rollout;
    this.walk = walk;
    this.usage = usage;
    this.scan = scan;
    this.turn = rollout.name().thread();
  }

  void read() {
    try (JsonLines lines = rollout.lines(scan.deadline())) {

      LINES.read(lines, rollout.path(), usage, scan, json -> take(new RolloutRecord(json)));
    } catch (IOException e) {
      throw StoreErrors.unreadable(rollout.path(), e);
    }
  }

  private void take(RolloutRecord record) {
    JsonNode body = record.body();
    String id = body.path(record.type().equals("session_meta") ? "id" : "turn_id").asText("");
    if (id.length() >= SHORTEST_UNIQUE_ID) {
      turn = id;
    }
    if (record.type().equals("turn_context")) {
      model = Json.text(body.path("model"));
    } else if (record.isUsage() || record.isCount()) {
      TokenCounts tokens = record.tokens();
      if (tokens != null && (record.isUsage() || !record.repeats(previousReport()))) {
        offer(record, tokens);
      }
      lastReport = record;
    }
  }

  private void offer(RolloutRecord report, TokenCounts tokens) {
    String named = Json.text(report.body().path("model"));
    String spender = Json.text(report.body().path("thread_id"));
    usage.call(
        ModelCall.builder()
            .id(turn + " " + callsByTurn.merge(turn, 1, Integer::sum) + " " + tokens.total())
            .copied(spender != null && !spender.equals(rollout.name().thread()))
            .time(Json.time(report.json().path("timestamp")))
            .model(named != null ? named : model)
            .tokens(tokens)
            .build());
  }

  /** The first count of a rollout may repeat the last of the history that it refers to. */
  private RolloutRecord previousReport() {
    return lastReport != null
        ? lastReport
        : RolloutHead.readMeta(rollout)
            .map(RolloutHead::historyBase)
            .flatMap(this::lastReportOf)
            .orElse(RolloutRecord.NONE);
  }

  private Optional<RolloutRecord> lastReportOf(RolloutHead.Base base) {
    return walk.get(scan.deadline())
        .history(base.historyId())
        .flatMap(
            earlier -> {
              try (CodexTranscript history = new CodexTranscript(earlier, base, walk)) {
                return history.findNewest(
                    (record, messages) -> record.isUsage() || record.isCount(), scan.deadline());
              }
            });
  }
}
