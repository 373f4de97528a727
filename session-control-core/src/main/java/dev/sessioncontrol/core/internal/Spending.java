package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.LongSet;
import dev.sessioncontrol.spi.SortKey;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * A conversation with its calls of a model.
 *
 * @param own the calls that count for this conversation and for no other
 */
record Spending(Listed listed, Calls calls, BitSet own) {
  private static final Comparator<Spending> OLDEST_FIRST =
      Comparator.comparing((Spending each) -> each.row().createdAt().orElse(each.row().updatedAt()))
          .thenComparing(each -> SortKey.of(each.row()), Comparator.reverseOrder());

  /**
   * Gives each call to one of a harness's conversations: the oldest that does not say that it has
   * only a copy.
   */
  static void shareOut(List<Spending> ofOneHarness) {
    List<Spending> oldestFirst = ofOneHarness.stream().sorted(OLDEST_FIRST).toList();
    LongSet given = new LongSet(oldestFirst.stream().mapToLong(each -> each.calls.size()).sum());
    oldestFirst.forEach(each -> each.claim(given, /* copies= */ false));
    oldestFirst.forEach(each -> each.claim(given, /* copies= */ true));
  }

  SessionRow row() {
    return listed.row();
  }

  /** Returns the size of what is stored, or {@link Calls#NONE}. */
  long bytes() {
    return calls.bytes() == Calls.NONE ? row().sizeBytes().orElse(Calls.NONE) : calls.bytes();
  }

  private void claim(LongSet given, boolean copies) {
    for (int call = 0; call < calls.size(); call++) {
      if (calls.isCopied(call) == copies
          && (calls.id(call) == Calls.NONE || given.add(calls.id(call)))) {
        own.set(call);
      }
    }
  }
}
