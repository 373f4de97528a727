package dev.sessioncontrol.host.internal.process;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** The systems on which harnesses keep things in different places. */
public enum Platform {
  MAC,
  WINDOWS,
  UNIX;

  /** Goes by the file system, since the library reads no system property. */
  public static boolean isWindows() {
    return File.separatorChar == '\\';
  }

  public static Platform current() {
    if (isWindows()) {
      return WINDOWS;
    }
    return Files.isDirectory(Path.of("/System/Library/CoreServices")) ? MAC : UNIX;
  }
}
