package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Optional;

/** What runs may do with each version of OpenCode. */
final class OpenCodeVersions {
  private static final Version OLDEST_WITH_API = new Version(1, 19, 5);

  private OpenCodeVersions() {}

  /** An older server may pass a route that it lacks on to the vendor, with our password. */
  static boolean hasApi(String version) {
    return Version.find(version).filter(found -> !found.isBefore(OLDEST_WITH_API)).isPresent();
  }

  /** Refuses OpenCode 2, whose server would upgrade the user's store as it starts. */
  static void checkSupported(HarnessContext context, Program program, Deadline deadline) {
    try (ChildProcesses children = new ChildProcesses()) {
      checkSupported(
          program.path().toString(), children.version(context, program, List.of(), deadline));
    }
  }

  static void checkSupported(String what, Optional<Version> version) {
    if (version.filter(found -> found.major() > 1).isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          what + " is OpenCode " + version.orElseThrow() + ", and runs work only with version 1.");
    }
  }
}
