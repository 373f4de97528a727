package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.SessionControlException;

/** Tidies up, where a failure must not hide the result or the error that the caller is owed. */
final class Cleanup {
  private Cleanup() {}

  /** Runs a step even on an interrupted thread, and returns whether it worked. */
  static boolean attempt(String doing, Runnable step) {
    boolean interrupted = Thread.interrupted();
    try {
      step.run();
      return true;
    } catch (SessionControlException e) {
      Failures.log(doing, e);
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
