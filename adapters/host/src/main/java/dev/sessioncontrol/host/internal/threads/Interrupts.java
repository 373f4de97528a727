package dev.sessioncontrol.host.internal.threads;

import java.util.function.Supplier;

/** Deals with interrupts where they cannot be thrown, and never loses one. */
public final class Interrupts {
  /** Something that blocks until it is done or interrupted. */
  public interface Wait {
    void run() throws InterruptedException;
  }

  private Interrupts() {}

  /** Waits, and returns false, with the interrupt flag set, if an interrupt cut that short. */
  public static boolean waitOut(Wait wait) {
    try {
      wait.run();
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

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
