package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.StoredContent;
import java.time.Duration;
import java.util.Optional;

/** A conversation that a listing has just found, with the way to its content. */
record Listed(Harness harness, SessionRow row, StoredContent content) {
  /**
   * Runs a read of the content, and returns why it failed, if that is a problem. A harness that
   * keeps no transcript is none, nor is a conversation that has been deleted since it was listed.
   *
   * @throws SessionControlException {@code CANCELLED}
   */
  Optional<String> tryTo(Runnable read, Duration timeout) {
    try {
      Failures.reading(
          () -> {
            read.run();
            return true;
          });
      return Optional.empty();
    } catch (SessionControlException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      return e.reason() == Reason.NO_DOOR || isGone(timeout)
          ? Optional.empty()
          : Optional.of(e.getMessage());
    }
  }

  SessionProblem problem(String what, String why) {
    return SessionProblem.of(
        row.ref().harness(),
        "The conversation " + Text.quoted(row.ref().id()) + " " + what + ". " + why);
  }

  boolean isGone(Duration timeout) {
    return Failures.orElse(
        false,
        "looking for a conversation",
        () -> harness.find(row.ref(), Deadline.after(timeout)).isEmpty());
  }
}
