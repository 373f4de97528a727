package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The sums of one group of a usage report. Conversations must be added one after another. */
final class Tally {
  private final long[] counts = {Calls.NONE, Calls.NONE, Calls.NONE, Calls.NONE};
  private long bytes = Calls.NONE;
  private @Nullable BigDecimal cost;
  private long conversations;
  private @Nullable SessionRef last;

  /**
   * Returns the sum of two figures, either of which may be unknown. It stops at the largest number.
   */
  static long sum(long one, long other) {
    if (one == Calls.NONE || other == Calls.NONE) {
      return Math.max(one, other);
    }
    return one + other < 0 ? Long.MAX_VALUE : one + other;
  }

  void addCall(SessionRef conversation, Calls calls, int call) {
    count(conversation);
    for (int which = 0; which < Calls.COUNTS; which++) {
      counts[which] = sum(counts[which], calls.count(call, which));
    }
    BigDecimal more = calls.cost(call);
    if (more != null) {
      cost = cost == null ? more : cost.add(more, MathContext.DECIMAL128);
    }
  }

  void addBytes(SessionRef conversation, long more) {
    count(conversation);
    bytes = sum(bytes, more);
  }

  UsageGroup.Builder toGroup() {
    return UsageGroup.builder()
        .conversations(conversations)
        .bytes(known(bytes))
        .tokens(
            TokenCounts.of(known(counts[0]), known(counts[1]), known(counts[2]), known(counts[3])))
        .cost(cost);
  }

  private void count(SessionRef conversation) {
    if (!conversation.equals(last)) {
      last = conversation;
      conversations++;
    }
  }

  private static @Nullable Long known(long figure) {
    return figure == Calls.NONE ? null : figure;
  }
}
