package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.internal.Traces;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Tells whether a door is in the middle of its work: the store shows some of the change, and not
 * all. A door that is ended then can leave a conversation that the harness cannot repair.
 */
public final class Halfway {
  private static final Duration LOOK = Duration.ofSeconds(3);
  private static final Receipt NO_ANSWER_YET =
      Receipt.lost(Reason.TIMED_OUT, "The door has not answered yet.");

  private Halfway() {}

  /**
   * Returns the test for an attempt whose {@code after} may be called while its door is open. A
   * store that cannot be read counts as halfway.
   */
  public static BooleanSupplier of(SessionVerb verb, Attempt attempt, Snapshot before) {
    return () ->
        Interrupts.putAside(
            () -> {
              try {
                return isHalfway(
                    verb, before, attempt.after(before, NO_ANSWER_YET, Deadline.after(LOOK)));
              } catch (SessionControlException e) {
                return true;
              }
            });
  }

  static boolean isHalfway(SessionVerb verb, Snapshot before, Snapshot now) {
    boolean begun = false;
    boolean unfinished = false;
    for (Observation was : before.observations()) {
      if (was.role() != Observation.Role.BYSTANDER) {
        List<Trace> traces = now.find(was.ref()).map(Observation::traces).orElse(List.of());
        begun |= Traces.haveMoved(was.traces(), traces);
        unfinished |= !isFinished(verb, traces);
      }
    }
    return begun && unfinished;
  }

  private static boolean isFinished(SessionVerb verb, List<Trace> now) {
    return switch (verb) {
      case DELETE -> now.isEmpty();
      case ARCHIVE, UNARCHIVE ->
          Traces.places(now).equals(Set.of(Trace.Place.of(verb == SessionVerb.ARCHIVE)));
      case NEW, RESET, RENAME, FORK, RESTORE -> true;
    };
  }
}
