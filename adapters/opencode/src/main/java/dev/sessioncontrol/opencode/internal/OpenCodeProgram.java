package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.util.List;
import java.util.Optional;

/** Finds the installed {@code opencode}, and tells version 1 from 2, which has the same name. */
final class OpenCodeProgram {
  private static final List<String> HOME_VARIABLES =
      List.of("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "TMPDIR");

  private final HarnessContext context;
  private final ChildProcesses children;
  private final ProgramVersions versions = new ProgramVersions();

  OpenCodeProgram(HarnessContext context, ChildProcesses children) {
    this.context = context;
    this.children = children;
  }

  Program locate() {
    return Program.locate(context, "opencode");
  }

  Optional<Version> version(Program program, Deadline deadline) {
    return versions.of(program, () -> ask(program, deadline));
  }

  /** A version manager's launcher may find the program through the very folders that we move. */
  private Optional<Version> ask(Program program, Deadline deadline) {
    try {
      return children.version(context, program, HOME_VARIABLES, deadline);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        throw e;
      }
      return children.version(context, program, List.of("OPENCODE_DB", "TMPDIR"), deadline);
    }
  }

  /** Refuses OpenCode 2, which upgrades the user's store as soon as it is started. */
  void checkSupported(Program program, Deadline deadline) {
    Optional<Version> later = version(program, deadline).filter(found -> found.major() > 1);
    if (later.isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          program.path()
              + " is OpenCode "
              + later.get()
              + ", and this library works only with version 1. Starting it would upgrade the"
              + " store. Use OpenCode itself, or configure the path of a version 1.");
    }
  }
}
