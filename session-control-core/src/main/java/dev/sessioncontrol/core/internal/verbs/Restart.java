package dev.sessioncontrol.core.internal.verbs;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.util.List;
import java.util.Optional;

/** Reset, and new on a conversation or a surface: the harness's own mark has moved. */
final class Restart extends Goal {
  Restart(SessionVerb verb, SessionMutation mutation) {
    super(verb, mutation);
  }

  @Override
  public boolean holdsAlready(Observation seen) {
    return seen.pristine();
  }

  @Override
  public boolean reached(Observation was, Snapshot after, Receipt receipt) {
    // Not the survivor: a reset may give the same reference a new incarnation.
    Observation now = after.find(was.ref()).orElse(null);
    if (now == null) {
      return false;
    }
    if (isUnread(now)) {
      return !lostTraces(was, now).isEmpty();
    }
    if (isNotEndedAsAsked(now)) {
      // An end for another reason is not the door's work, so it counts only if the door did none.
      return now.pristine() && !mayHaveActed(receipt);
    }
    return isUnread(was) ? now.pristine() : haveMarksMoved(was, now);
  }

  @Override
  public Optional<String> doubt(Snapshot before, Snapshot after, Receipt receipt) {
    if (mayHaveActed(receipt) && mayHaveMetAnother(before, after)) {
      return Optional.of("The request seems to have met a newer conversation: list them.");
    }
    return before
        .target()
        .filter(was -> !reached(was, after, receipt))
        .flatMap(was -> after.find(was.ref()))
        .filter(Restart::isUnread)
        .map(Observation::resetMark);
  }

  @Override
  public String evidence(Observation seen) {
    return isNotEndedAsAsked(seen) ? traces(seen) : seen.resetMark();
  }

  @Override
  public String evidence(Observation was, Observation now) {
    return isUnread(now)
        ? lostTraces(was, now).stream().map(lost -> "no " + lost).collect(joining(", "))
        : evidence(now);
  }

  @Override
  public boolean touched(Observation was, Observation now) {
    return was.role() != Role.BYSTANDER && haveMarksMoved(was, now);
  }

  @Override
  public boolean discards() {
    return true;
  }

  /** Returns whether a conversation that began while the door was open has ended by this verb. */
  private static boolean mayHaveMetAnother(Snapshot before, Snapshot after) {
    return before.target().filter(Restart::isNotEndedAsAsked).isPresent()
        && after.observations(Role.BYSTANDER).stream()
            .anyMatch(now -> before.find(now.ref()).isEmpty() && !isNotEndedAsAsked(now));
  }

  /** Returns the traces that are gone. One that has only moved, as to the archive, is not. */
  private static List<Trace> lostTraces(Observation was, Observation now) {
    return was.traces().stream().filter(trace -> !parts(now).contains(trace.part())).toList();
  }

  private static boolean haveMarksMoved(Observation was, Observation now) {
    return !isUnread(was) && !isUnread(now) && !now.resetMark().equals(was.resetMark());
  }

  private static boolean isUnread(Observation seen) {
    return ResetMarks.isUnread(seen.resetMark());
  }

  private static boolean isNotEndedAsAsked(Observation seen) {
    return seen.resetMark().equals(ResetMarks.NOT_ENDED_AS_ASKED);
  }

  private static boolean mayHaveActed(Receipt receipt) {
    return receipt.status() == Receipt.Status.OK || receipt.status() == Receipt.Status.LOST;
  }
}
