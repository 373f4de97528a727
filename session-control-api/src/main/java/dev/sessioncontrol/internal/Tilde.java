package dev.sessioncontrol.internal;

import java.io.File;
import java.util.Optional;

/** Reads the {@code ~} with which a path in a setting names the user's home. */
public final class Tilde {
  private Tilde() {}

  /** Returns what follows a leading {@code ~/}, or on Windows also {@code ~\}. */
  public static Optional<String> belowHome(String path) {
    return belowHome(path, File.separatorChar);
  }

  static Optional<String> belowHome(String path, char separator) {
    return path.startsWith("~/") || path.startsWith("~" + separator)
        ? Optional.of(path.substring(2))
        : Optional.empty();
  }
}
