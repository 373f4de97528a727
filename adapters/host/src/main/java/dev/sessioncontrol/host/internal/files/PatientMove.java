package dev.sessioncontrol.host.internal.files;

import dev.sessioncontrol.host.internal.process.Platform;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.function.BooleanSupplier;

/**
 * Repeats a move that Windows refuses while a reader or a virus scanner has one of its files open.
 * A move that was refused has changed nothing.
 */
final class PatientMove {
  static final int PAUSE_MILLIS = 5;
  static final int MOST_TRIES = 200;

  interface Move {
    void run() throws IOException;
  }

  private PatientMove() {}

  /** Makes the move. {@code pause} waits between two tries, and returns false to give up. */
  static void run(Move move, Platform platform, BooleanSupplier pause) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        move.run();
        return;
      } catch (FileSystemException e) {
        boolean mayPass = platform == Platform.WINDOWS && mayBeInUse(e) && tries < MOST_TRIES;
        if (!mayPass || !pause.getAsBoolean()) {
          throw e;
        }
      }
    }
  }

  /** The JDK has no class of its own for a sharing violation. */
  private static boolean mayBeInUse(FileSystemException failure) {
    return failure instanceof AccessDeniedException
        || failure.getClass() == FileSystemException.class;
  }
}
