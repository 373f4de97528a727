package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.util.function.Supplier;

/**
 * Keeps a fault in an adapter or a callback from escaping as anything but a described failure. That
 * includes a {@link LinkageError}, as when a host brings another release of an adapter's library.
 */
final class Failures {
  private Failures() {}

  /** Runs a read. Whatever goes wrong in it, the answer is never "absent". */
  static <T> T reading(Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException | LinkageError e) {
      throw describe(e, Reason.STORE_UNREADABLE);
    }
  }

  /** Names only the class of a foreign exception, since its message may quote a store. */
  static SessionControlException describe(Throwable fault, Reason fallback) {
    if (fault instanceof SessionControlException described) {
      return described;
    }
    Reason reason = Thread.currentThread().isInterrupted() ? Reason.CANCELLED : fallback;
    return SessionControlException.builder(
            reason, "The adapter failed with " + fault.getClass().getName() + ".")
        .cause(fault)
        .build();
  }

  /** Runs a step whose failure must not cost the caller a result that is already established. */
  static void logging(String doing, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError e) {
      System.getLogger("dev.sessioncontrol")
          .log(System.Logger.Level.WARNING, "Failed while " + doing, e);
    }
  }
}
