package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.spi.Trace.Place;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a mutation wants to be true of each conversation that it is applied to. Pure. */
record Goal(SessionVerb verb, SessionMutation mutation) {
  /** Returns true for a {@code new} that names no session or surface to restart. */
  boolean creates() {
    return verb == SessionVerb.NEW && mutation.session().isEmpty() && mutation.surface().isEmpty();
  }

  boolean reversible() {
    return switch (verb) {
      case ARCHIVE, UNARCHIVE, RENAME -> true;
      case NEW, RESET, DELETE -> creates();
    };
  }

  /** Returns whether the verb does away with what was said. */
  boolean discards() {
    return !reversible();
  }

  /** Returns whether a conversation needs nothing done to it. */
  boolean holdsAlready(Observation seen) {
    return switch (verb) {
      case ARCHIVE -> liesWholly(seen, Place.ARCHIVED);
      case UNARCHIVE -> liesWholly(seen, Place.ACTIVE);
      case RENAME -> mutation.title().equals(Optional.of(seen.storedTitle()));
      case NEW, RESET -> seen.pristine();
      case DELETE -> false;
    };
  }

  /** Returns the other conversations that the door is going to change. */
  List<Observation> takenAlong(Snapshot before) {
    return before.observations(Role.TAKEN_ALONG).stream()
        .filter(seen -> !holdsAlready(seen))
        .toList();
  }

  boolean reached(Observation was, Snapshot after) {
    Optional<Observation> same = survivor(was, after);
    return switch (verb) {
      case DELETE -> same.isEmpty();
      case RENAME -> same.filter(this::holdsAlready).isPresent();
      case ARCHIVE, UNARCHIVE ->
          same.filter(now -> holdsAlready(now) && parts(now).containsAll(parts(was))).isPresent();
      // A reset may give the same reference a new incarnation.
      case NEW, RESET ->
          after.find(was.ref()).filter(now -> !now.resetMark().equals(was.resetMark())).isPresent();
    };
  }

  /** Returns what a new conversation has other than was asked for. */
  Optional<String> flawOfCreated(Observation created) {
    Optional<String> folder = created.row().cwd();
    if (mutation.cwd().isPresent()
        && folder.isPresent()
        && !folder.equals(mutation.cwd().map(Path::toString))) {
      return Optional.of(
          "in the folder " + Text.excerpt(folder.get()) + ", not in " + mutation.cwd().get());
    }
    return mutation
        .title()
        .filter(title -> !title.equals(created.storedTitle()))
        .map(title -> "with another title");
  }

  /** Returns the words for what is true of a conversation that is in the wanted state. */
  String evidence(Observation seen) {
    return switch (verb) {
      case ARCHIVE, UNARCHIVE -> traces(seen);
      case DELETE -> String.join(", ", parts(seen)) + " gone";
      case RENAME -> "the stored title is the new one";
      case NEW, RESET -> creates() ? traces(seen) : seen.resetMark();
    };
  }

  /** Returns the conversation afterwards, unless it is gone or another has taken its id. */
  static Optional<Observation> survivor(Observation was, Snapshot after) {
    return after.find(was.ref()).filter(now -> now.incarnation().equals(was.incarnation()));
  }

  static String traces(Observation seen) {
    return seen.traces().stream().map(Trace::toString).collect(joining(", "));
  }

  private static boolean liesWholly(Observation seen, Place place) {
    return seen.traces().stream().allMatch(trace -> trace.place() == place);
  }

  private static Set<String> parts(Observation seen) {
    return seen.traces().stream().map(Trace::part).collect(toCollection(LinkedHashSet::new));
  }
}
