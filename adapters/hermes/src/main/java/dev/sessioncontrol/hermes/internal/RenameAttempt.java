package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;

/** Sets the title of a conversation's newest row, which is the one that Hermes shows. */
final class RenameAttempt extends AbstractAttempt<HermesHome> {
  RenameAttempt(Change<HermesHome> change, HermesCli cli) {
    super(change, cli.rename(change.id(), Titles.check(change.title())));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      store
          .target(change.id())
          .ifPresent(
              target -> snapshot.add(store.observe(Observation.Role.TARGET, target).build()));
    }
  }

  /**
   * If Hermes has compressed the conversation meanwhile, the new title may not be the one shown.
   */
  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    observe(snapshot, deadline);
  }
}
