package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A running total of cost, which Claude Code stores when a run ends. A resume goes on from it, and
 * so does a fork.
 *
 * @param series what all totals that go back to one first run have in common, in any transcript
 * @param output the tokens of output that it covers, of all models
 * @param lastCall the time of the last call before it, as it has none of its own
 */
record CostState(
    String session,
    String series,
    Map<String, BigDecimal> byModel,
    long output,
    @Nullable Instant lastCall) {
  static CostState of(JsonNode record, @Nullable Instant lastCall) {
    Map<String, BigDecimal> byModel = new TreeMap<>();
    long output = 0;
    for (Map.Entry<String, JsonNode> model : record.path("modelUsage").properties()) {
      BigDecimal cost = Json.amount(model.getValue().path("costUSD"));
      if (cost != null && cost.signum() > 0) {
        byModel.put(model.getKey(), cost);
      }
      output += model.getValue().path("outputTokens").asLong();
    }
    return new CostState(
        record.path("sessionId").asText(),
        record.path("startTime").asText(),
        byModel,
        output,
        lastCall);
  }

  boolean mayFollow(CostState earlier) {
    return series.equals(earlier.series)
        && earlier.byModel.entrySet().stream()
            .allMatch(model -> model.getValue().compareTo(cost(model.getKey())) <= 0);
  }

  BigDecimal cost(String model) {
    return byModel.getOrDefault(model, BigDecimal.ZERO);
  }
}
