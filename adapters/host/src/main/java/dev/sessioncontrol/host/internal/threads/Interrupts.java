package dev.sessioncontrol.host.internal.threads;

import java.util.function.Supplier;

/** Lets work that must not be cut short run on a thread that has been interrupted. */
public final class Interrupts {
  private Interrupts() {}

  /** Does the work with the interrupt flag cleared, and sets the flag again afterwards. */
  public static <T> T putAside(Supplier<T> work) {
    boolean interrupted = Thread.interrupted();
    try {
      return work.get();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
