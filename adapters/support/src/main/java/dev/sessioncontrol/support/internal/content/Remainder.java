package dev.sessioncontrol.support.internal.content;

import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a conversation's totals hold beyond the calls that are stored one by one. */
public final class Remainder {
  /** Harnesses add costs up in floating point, so less than this is an error of rounding. */
  private static final BigDecimal SMALLEST_COST = new BigDecimal("1e-9");

  private Tokens tokens = new Tokens(null, null, null, null);
  private BigDecimal cost;

  public Remainder(ModelCall totals) {
    totals.tokens().ifPresent(all -> tokens = of(all));
    cost = totals.cost().orElse(BigDecimal.ZERO);
  }

  public void subtract(ModelCall call) {
    call.tokens()
        .ifPresent(
            used ->
                tokens =
                    new Tokens(
                        less(tokens.input(), used.input()),
                        less(tokens.output(), used.output()),
                        less(tokens.cacheRead(), used.cacheRead()),
                        less(tokens.cacheWrite(), used.cacheWrite())));
    cost = cost.subtract(call.cost().orElse(BigDecimal.ZERO));
  }

  /** Returns one call for all that is left. It has neither tokens nor a cost if nothing is. */
  public ModelCall toCall(@Nullable Instant time) {
    return ModelCall.builder()
        .time(time)
        .tokens(tokens.counts())
        .cost(cost.compareTo(SMALLEST_COST) < 0 ? null : cost)
        .build();
  }

  private static Tokens of(TokenCounts counts) {
    return new Tokens(
        orNull(counts.input()),
        orNull(counts.output()),
        orNull(counts.cacheRead()),
        orNull(counts.cacheWrite()));
  }

  private static @Nullable Long orNull(OptionalLong count) {
    return count.isPresent() ? count.getAsLong() : null;
  }

  private static @Nullable Long less(@Nullable Long total, OptionalLong used) {
    return total == null ? null : Math.max(0, total - used.orElse(0));
  }
}
