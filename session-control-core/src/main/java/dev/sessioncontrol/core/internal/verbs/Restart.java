package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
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
      return !parts(now).containsAll(parts(was));
    }
    // After a door that did nothing, it is enough that someone else has left nothing to clear.
    return haveMarksMoved(was, now)
        || (now.pristine() && (isUnread(was) || !mayHaveActed(receipt)));
  }

  @Override
  public Optional<String> doubt(Snapshot before, Snapshot after, Receipt receipt) {
    boolean metAnother =
        mayHaveActed(receipt)
            && after.observations(Role.BYSTANDER).stream()
                .filter(now -> before.find(now.ref()).isEmpty())
                .anyMatch(now -> now.row().archived() && !now.resetMark().isEmpty());
    if (metAnother) {
      return Optional.of("The request seems to have met a newer conversation: list them.");
    }
    return before
        .target()
        .filter(was -> !reached(was, after, receipt))
        .flatMap(was -> after.find(was.ref()))
        .filter(Restart::isUnread)
        .map(now -> "What would show a reset could not be read back.");
  }

  @Override
  public String evidence(Observation seen) {
    return isUnread(seen) ? "only " + traces(seen) + " left" : seen.resetMark();
  }

  @Override
  public boolean touched(Observation was, Observation now) {
    return was.role() != Role.BYSTANDER && haveMarksMoved(was, now);
  }

  @Override
  public boolean discards() {
    return true;
  }

  private static boolean haveMarksMoved(Observation was, Observation now) {
    return !isUnread(was) && !isUnread(now) && !now.resetMark().equals(was.resetMark());
  }

  private static boolean isUnread(Observation seen) {
    return seen.resetMark().equals(ResetMarks.UNREAD);
  }

  private static boolean mayHaveActed(Receipt receipt) {
    return receipt.status() == Receipt.Status.OK || receipt.status() == Receipt.Status.LOST;
  }
}
