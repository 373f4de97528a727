package dev.sessioncontrol.host.internal.files;

import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts the failure of a file operation into words. */
public final class FileErrors {
  private FileErrors() {}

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
