package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An adapter's attempt at a copy, whose looks core completes by comparing entries. So the rule for
 * what counts as a copy is written once, and the judge still has only two snapshots to go by.
 */
abstract class ComparingAttempt implements Attempt {
  private final Attempt own;
  final Allowance allowance;
  private @Nullable Snapshot ownBefore;

  ComparingAttempt(Attempt own, Allowance allowance) {
    this.own = own;
    this.allowance = allowance;
  }

  /** Adds the adapter's first look to the one that the guard gets. */
  abstract void compareBefore(Snapshot seen, Snapshot.Builder compared);

  /** Adds the adapter's last look to the one that the judge gets. */
  abstract void compareAfter(Snapshot seen, Receipt receipt, Snapshot.Builder compared);

  @Override
  public final Snapshot before(Deadline deadline) {
    Snapshot seen = own.before(deadline);
    ownBefore = seen;
    return completed(seen, compared -> compareBefore(seen, compared));
  }

  @Override
  public final Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot seen = own.after(requireNonNull(ownBefore), receipt, deadline);
    return completed(seen, compared -> compareAfter(seen, receipt, compared));
  }

  private Snapshot completed(Snapshot seen, Consumer<Snapshot.Builder> compare) {
    Snapshot.Builder compared = Snapshot.builder(seen.source());
    seen.blockers().forEach(compared::blocker);
    seen.notices().forEach(notice -> compared.notice(notice.code(), notice.message()));
    return allowance.apart(
        () -> {
          compare.accept(compared);
          return compared.build();
        });
  }

  /** Is called just before the door opens. */
  void beforeDoor() {}

  @Override
  public final Receipt act(Snapshot before, Deadline deadline) {
    beforeDoor();
    return own.act(requireNonNull(ownBefore), deadline);
  }

  @Override
  public final boolean stop(Snapshot before, Deadline deadline) {
    return own.stop(requireNonNull(ownBefore), deadline);
  }

  @Override
  public final String lockKey() {
    return own.lockKey();
  }

  @Override
  public final List<Path> storePaths() {
    return own.storePaths();
  }

  @Override
  public final Optional<String> version(Deadline deadline) {
    return own.version(deadline);
  }

  @Override
  public final String ran() {
    return own.ran();
  }

  @Override
  public final void close() {
    own.close();
  }
}
