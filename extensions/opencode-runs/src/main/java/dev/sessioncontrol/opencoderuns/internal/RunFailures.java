package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Adds to a failure what state a run is in, and keeps an interrupt from being swallowed. */
final class RunFailures {
  private RunFailures() {}

  /** Returns the failure, with what had happened by then. */
  static SessionControlException after(
      SessionControlException failure, Effect effect, String state) {
    return Checks.failure(
        failure.reason(), effect, Text.sentence(failure.getMessage()) + " " + state, failure);
  }

  /** Returns the answer to a question, or reports why there is none and returns nothing. */
  static <T> Optional<T> orReport(
      Supplier<Optional<T>> question, Consumer<SessionControlException> report) {
    try {
      return question.get();
    } catch (SessionControlException e) {
      throwIfCancelled(e);
      report.accept(e);
      return Optional.empty();
    }
  }

  /** An interrupt is the caller's wish, and never something to report and go on from. */
  static void throwIfCancelled(SessionControlException failure) {
    if (failure.reason() == Reason.CANCELLED) {
      throw failure;
    }
  }
}
