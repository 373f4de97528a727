package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;

/**
 * Runs steps of tidying up. Their failures are only logged, so as not to hide a call's own result.
 */
final class Cleanup {
  private Cleanup() {}

  /** Runs a step, even on an interrupted thread. */
  static void attempt(String doing, Runnable step) {
    try {
      Interrupts.putAside(
          () -> {
            step.run();
            return true;
          });
    } catch (SessionControlException e) {
      Log.debug("Failed while " + doing, e);
    }
  }
}
