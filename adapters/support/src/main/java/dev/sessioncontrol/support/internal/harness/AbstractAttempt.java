package dev.sessioncontrol.support.internal.harness;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The skeleton of an attempt. An adapter says what to read and which door to open. This takes the
 * lock key, the store's paths and the proof's source from the home, so that they are the same
 * through every door, refuses a later generation of the store, and lets a door that is halfway
 * finish.
 *
 * @param <H> what the adapter needs to know of a home
 */
public abstract class AbstractAttempt<H extends Home> implements Attempt {
  protected final Change<H> change;
  protected final H home;
  protected final SessionVerb verb;

  private final @Nullable Door door;

  /** For an attempt whose door depends on what it observes, and which overrides {@link #door}. */
  protected AbstractAttempt(Change<H> change) {
    this(change, null);
  }

  protected AbstractAttempt(Change<H> change, @Nullable Door door) {
    this.door = door;
    this.change = change;
    this.home = change.home();
    this.verb = change.verb();
  }

  /** Returns the door. It is asked for only after {@link #observe}, and may depend on that. */
  protected Door door() {
    return requireNonNull(door);
  }

  /** Adds the target, what goes along, what blocks it and who else is at risk. */
  protected abstract void observe(Snapshot.Builder snapshot, Deadline deadline);

  /**
   * Adds what is left of the same conversations, and any that was created. It may be called while
   * the door is open, to tell whether that is halfway.
   */
  protected abstract void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline);

  /**
   * Starts an observation. Whether the conversation is in use is unknown until the adapter says.
   */
  public static Observation.Builder observation(Observation.Role role, SessionRow row) {
    return Observation.builder(role, row).activity(Activity.UNKNOWN);
  }

  @Override
  public final String lockKey() {
    return home.lockKey();
  }

  @Override
  public List<Path> storePaths() {
    return home.storePaths();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return change.program().version(deadline).map(Version::toString);
  }

  @Override
  public final String ran() {
    return door().ran();
  }

  @Override
  public final Snapshot before(Deadline deadline) {
    home.checkGeneration(deadline);
    Snapshot.Builder snapshot = Snapshot.builder(home.source());
    observe(snapshot, deadline);
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door().open(Halfway.of(verb, this, before), deadline);
  }

  @Override
  public final Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(home.source());
    readBack(before, receipt, snapshot, deadline);
    return snapshot.build();
  }
}
