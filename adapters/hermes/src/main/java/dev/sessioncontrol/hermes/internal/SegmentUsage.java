package dev.sessioncontrol.hermes.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what one row of {@code sessions} has used. Hermes stores only sums, in two places that
 * overlap. The row has those of the agent's own calls. {@code session_model_usage} has these again
 * by model, unless they were imported, and it alone has the calls made for a task such as a title.
 */
record SegmentUsage(Sqlite database, Segment segment) {
  private static final String BY_MODEL = "session_model_usage";

  /** The input is without the cache, and the output includes the reasoning. */
  private static final List<String> COUNTS =
      List.of("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens");

  void offerTo(UsageCollector usage) {
    List<SqlRow> parts = byModel();
    for (SqlRow part : parts) {
      Instant time = part.has("time") ? part.time("time") : segment.lastActive();
      usage.call(
          call(part.text("model"), part.textOrEmpty("task"), tokens(part, List.of()), cost(part))
              .time(time)
              .build());
    }
    List<SqlRow> repeated = parts.stream().filter(part -> part.text("task") == null).toList();
    String sql = "SELECT %s FROM sessions WHERE id = ?".formatted(sums("sessions"));
    database.first(sql, segment.id()).ifPresent(total -> offerRest(total, repeated, usage));
  }

  /** Offers what the total has beyond the sums by model that repeat it. */
  private void offerRest(SqlRow total, List<SqlRow> repeated, UsageCollector usage) {
    TokenCounts tokens = tokens(total, repeated);
    if (tokens != null) {
      BigDecimal cost =
          repeated.stream().map(SegmentUsage::cost).reduce(cost(total), BigDecimal::subtract);
      usage.call(
          call(segment.model(), repeated.isEmpty() ? "" : "the rest", tokens, cost)
              .time(segment.lastActive())
              .build());
    }
  }

  private List<SqlRow> byModel() {
    String sql =
        """
        SELECT model, coalesce(%s, '') AS task, CAST(max(%s) * 1000 AS INTEGER) AS time, %s
        FROM %s WHERE session_id = ? GROUP BY 1, 2
        """
            .formatted(
                database.columnOrNull(BY_MODEL, "task"),
                database.columnOrNull(BY_MODEL, "last_seen"),
                sums(BY_MODEL),
                BY_MODEL);
    return database.hasTable(BY_MODEL) ? database.query(sql, segment.id()) : List.of();
  }

  /** The cost is what was billed, else Hermes's estimate, in billionths of a dollar. */
  private String sums(String table) {
    return COUNTS.stream()
            .map(count -> "sum(%s) AS %s, ".formatted(database.columnOrNull(table, count), count))
            .collect(joining())
        + "round(total(coalesce(nullif(%s, 0), %s)) * 1e9) AS cost"
            .formatted(
                database.columnOrNull(table, "actual_cost_usd"),
                database.columnOrNull(table, "estimated_cost_usd"));
  }

  /**
   * The id makes a session that was copied into another profile count once. It has the counts,
   * since either copy may go on. A cost of zero is what a model without prices gets.
   */
  private ModelCall.Builder call(
      @Nullable String model, String task, @Nullable TokenCounts tokens, BigDecimal cost) {
    return ModelCall.builder()
        .id(segment.id() + " " + segment.incarnation() + " " + model + " " + task + " " + tokens)
        .model(model)
        .tokens(tokens)
        .cost(cost.signum() > 0 ? cost.stripTrailingZeros() : null);
  }

  private static @Nullable TokenCounts tokens(SqlRow sum, List<SqlRow> less) {
    return new Tokens(
            count(COUNTS.get(0), sum, less),
            count(COUNTS.get(1), sum, less),
            count(COUNTS.get(2), sum, less),
            count(COUNTS.get(3), sum, less))
        .counts();
  }

  private static @Nullable Long count(String column, SqlRow sum, List<SqlRow> less) {
    long taken = less.stream().mapToLong(part -> part.number(column)).sum();
    return sum.has(column) ? Math.max(0, sum.number(column) - taken) : null;
  }

  private static BigDecimal cost(SqlRow sum) {
    return BigDecimal.valueOf(sum.number("cost"), 9);
  }
}
