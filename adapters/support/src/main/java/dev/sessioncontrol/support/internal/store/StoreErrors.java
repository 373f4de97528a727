package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Describes a store that could not be read. */
public final class StoreErrors {
  private StoreErrors() {}

  public static SessionControlException unreadable(Path path, IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? SessionControlException.of(Reason.CANCELLED, "Interrupted while reading " + path + ".")
        : unreadable(path, why(cause), cause);
  }

  public static SessionControlException unreadable(
      Path path, String why, @Nullable Throwable cause) {
    return SessionControlException.builder(
            Reason.STORE_UNREADABLE, "Cannot read " + path + ": " + why + ".")
        .cause(cause)
        .build();
  }

  /** Returns the cause in words; several file exceptions have only the path for a message. */
  public static String why(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof NotDirectoryException) {
      return "it is not a folder";
    }
    if (cause instanceof NoSuchFileException) {
      return "no such file";
    }
    String words =
        cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
    return words == null ? cause.getClass().getSimpleName() : Text.excerpt(words);
  }
}
