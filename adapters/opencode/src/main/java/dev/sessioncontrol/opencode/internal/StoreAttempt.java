package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every attempt has in common: the version that makes the change, and how a session is seen.
 */
abstract class StoreAttempt extends AbstractAttempt<SessionStore> {
  final Generation generation;
  final Supplier<PinnedIds> pins;

  StoreAttempt(
      Change<SessionStore> change,
      Generation generation,
      @Nullable Door door,
      Supplier<PinnedIds> pins) {
    super(change, door);
    this.generation = generation;
    this.pins = pins;
  }

  /** Adds the sessions that the change is about, as they are before it. */
  abstract void observeSessions(Snapshot.Builder snapshot, Deadline deadline);

  @Override
  public final Optional<String> version(Deadline deadline) {
    return home.version(change.program(), deadline);
  }

  @Override
  protected final void observe(Snapshot.Builder snapshot, Deadline deadline) {
    version(deadline)
        .flatMap(version -> Generation.untested(home.product(), version))
        .ifPresent(notice -> snapshot.notice(notice.code(), notice.message()));
    observeSessions(snapshot, deadline);
  }

  static Observation.Builder observe(Observation.Role role, StoredSession session, SessionRow row) {
    return observation(role, row)
        .traces(List.of(Trace.flag("session", session.row().archived())))
        // A client may choose a session's id, and so reuse one.
        .incarnation(session.row().createdAt().map(Instant::toString).orElse(""))
        .storedTitle(session.title());
  }
}
