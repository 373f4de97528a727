package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.util.List;
import java.util.Optional;

/** The installed {@code opencode}. Version 2 has the same name, and is refused. */
final class OpenCodeProgram extends HarnessProgram {
  OpenCodeProgram(HarnessContext context) {
    super(
        context,
        "opencode",
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
        "XDG_STATE_HOME",
        "XDG_CACHE_HOME",
        "TMPDIR");
  }

  /** A version manager's launcher may find the program through the very folders that we move. */
  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    try {
      return super.askVersion(program, deadline);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        throw e;
      }
      return Version.find(ask(program, "--version", List.of("OPENCODE_DB", "TMPDIR"), deadline));
    }
  }

  @Override
  public Program usable(Deadline deadline) {
    Optional<Version> later = version(deadline).filter(AbstractOpenCodeClient::isLater);
    if (later.isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          locate().path()
              + " is OpenCode "
              + later.get()
              + ", and this library works only with version 1. Starting it would upgrade the"
              + " store. Use OpenCode itself, or configure the path of a version 1.");
    }
    return locate();
  }
}
