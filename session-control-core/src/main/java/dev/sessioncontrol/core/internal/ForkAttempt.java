package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;

/** Holds a fork against its source, and the source against what it was. */
final class ForkAttempt extends ComparingAttempt {
  private final Source source;
  private final StoreReader forks;

  ForkAttempt(Attempt own, Source source, StoreReader forks, Allowance allowance) {
    super(own, allowance);
    this.source = source;
    this.forks = forks;
  }

  @Override
  void compareBefore(Snapshot seen, Snapshot.Builder compared) {
    addWithSource(seen, compared);
    source.leftBehind().ifPresent(words -> compared.notice(Notice.NOT_COPIED, words));
  }

  @Override
  void compareAfter(Snapshot seen, Receipt receipt, Snapshot.Builder compared) {
    addWithSource(seen, compared);
    Observation fork = receipt.created().flatMap(seen::find).orElse(null);
    if (!source.isUnchanged()) {
      compared.add(
          Observation.builder(Observation.Role.TARGET, source.row()).lacks("what it had").build());
    } else if (fork != null && fork.lacks().isEmpty()) {
      Likeness likeness =
          forks
              .find(fork.ref())
              .map(row -> Likeness.of(source::messages, () -> source.messagesOfFork(forks, row)))
              .orElse(Likeness.OTHER);
      if (!likeness.suffices(fork)) {
        compared.add(
            fork.toBuilder(fork.role()).lacks("the source's messages up to the cut").build());
      } else if (likeness != Likeness.SAME) {
        compared.notice(
            Notice.NOT_COPIED, "The harness left some of the source's earlier messages out.");
      }
    }
  }

  /**
   * The adapter observes the source only if it is its own, and it can tell whether that is in use.
   */
  private void addWithSource(Snapshot seen, Snapshot.Builder compared) {
    compared.add(Observation.builder(Observation.Role.TARGET, source.row()).build());
    seen.observations().forEach(compared::add);
  }
}
