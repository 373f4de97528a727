package dev.sessioncontrol.core.internal.verbs;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one verb wants to be true of each conversation that it is applied to. The guard and the
 * judge know a verb only through this. Pure.
 */
public abstract class Goal {
  private final SessionVerb verb;
  private final SessionMutation mutation;

  Goal(SessionVerb verb, SessionMutation mutation) {
    this.verb = verb;
    this.mutation = mutation;
  }

  public static Goal of(SessionVerb verb, SessionMutation mutation) {
    return switch (verb) {
      case ARCHIVE, UNARCHIVE -> new Move(verb, mutation);
      case DELETE -> new Delete(mutation);
      case RENAME -> new Rename(mutation);
      case FORK -> new Fork(mutation);
      case RESTORE -> new Restore(mutation, List.of());
      case RESET -> new Restart(verb, mutation);
      case NEW ->
          mutation.session().isEmpty() && mutation.surface().isEmpty()
              ? new Create(mutation)
              : new Restart(verb, mutation);
    };
  }

  /** Returns the goal of a restore whose backup has been opened. */
  public static Goal ofRestore(SessionMutation mutation, List<SessionRow> rows) {
    return new Restore(mutation, rows);
  }

  public final SessionVerb verb() {
    return verb;
  }

  public final SessionMutation mutation() {
    return mutation;
  }

  /** Refuses a mutation that lacks an argument of this verb, other than its target. */
  public void checkArguments() {}

  /** Returns whether the mutation must name a session, unless the harness goes by surfaces. */
  public boolean needsSession() {
    return !creates();
  }

  /** Returns whether the door has anything to do. */
  public boolean changes(Snapshot before) {
    return creates() || !before.target().map(this::holdsAlready).orElse(false);
  }

  /** Returns the conversation that a plan is for. */
  public Optional<SessionRow> plannedRow(Snapshot before) {
    return before.target().map(Observation::row);
  }

  /** Returns the others that a plan names. */
  public List<SessionRow> plannedAlong(Snapshot before) {
    return takenAlong(before).stream().map(Observation::row).toList();
  }

  /** Returns whether a conversation needs nothing done to it. */
  public boolean holdsAlready(Observation seen) {
    return false;
  }

  /** Returns whether a conversation that was seen before the door is now as wanted. */
  public boolean reached(Observation was, Snapshot after, Receipt receipt) {
    return survivor(was, after).filter(this::holdsAlready).isPresent();
  }

  /** Returns the words for what is true of a conversation that is in the wanted state. */
  public String evidence(Observation seen) {
    return traces(seen);
  }

  /** Does the same for a conversation that was not in that state before the door. */
  public String evidence(Observation was, Observation now) {
    return evidence(now);
  }

  /** Returns why the snapshots can show neither a success nor that nothing happened. */
  public Optional<String> doubt(Snapshot before, Snapshot after, Receipt receipt) {
    return Optional.empty();
  }

  /**
   * Returns whether the value that this verb sets has changed. A title or a mark counts only for
   * its own verb, since a running turn also changes them.
   */
  public boolean touched(Observation was, Observation now) {
    return false;
  }

  /** Returns whether the verb makes a conversation, and so has none to find first. */
  public boolean creates() {
    return false;
  }

  /** Returns the conversation that the door has made, if it can be read back. */
  public Optional<Observation> created(Snapshot before, Snapshot after, Receipt receipt) {
    return receipt.created().filter(ref -> before.find(ref).isEmpty()).flatMap(after::find);
  }

  /** Returns whether only a delete, which not every harness has, would undo the verb. */
  public boolean isUndoneByDelete() {
    return false;
  }

  /** Returns what a new conversation has other than was asked for. */
  public Optional<String> flawOfCreated(Observation created, Snapshot after) {
    return Optional.empty();
  }

  /** Returns whether the conversation is gone afterwards. */
  public boolean removes() {
    return false;
  }

  /** Returns whether the verb does away with what was said, and so cannot be undone. */
  public boolean discards() {
    return false;
  }

  /** Returns whether the verb would disturb a conversation that is in use. */
  public boolean disturbsUse() {
    return true;
  }

  /** Returns the other conversations that the door is going to change. */
  public final List<Observation> takenAlong(Snapshot before) {
    return before.observations(Role.TAKEN_ALONG).stream()
        .filter(seen -> !holdsAlready(seen))
        .toList();
  }

  /** Returns the conversation afterwards, unless it is gone or another has taken its id. */
  public static Optional<Observation> survivor(Observation was, Snapshot after) {
    return after.find(was.ref()).filter(now -> now.incarnation().equals(was.incarnation()));
  }

  public static String traces(Observation seen) {
    return seen.traces().stream().map(Trace::toString).collect(joining(", "));
  }

  static Set<String> parts(Observation seen) {
    return seen.traces().stream().map(Trace::part).collect(toCollection(LinkedHashSet::new));
  }
}
