package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.util.List;
import java.util.Optional;

/**
 * Finds xAI's {@code grok}. Other products go by that name, and one of them would send our
 * arguments to its model as a prompt.
 */
final class GrokReleases {
  /** Earlier releases may remove month-old files of other sessions when they are started. */
  private static final Version OLDEST = new Version(1, 0, 41);

  private final HarnessContext context;
  private final ChildProcesses children;
  private final ProgramVersions versions = new ProgramVersions();

  GrokReleases(HarnessContext context, ChildProcesses children) {
    this.context = context;
    this.children = children;
  }

  Program locate() {
    return Program.locate(context, "grok");
  }

  Program verified(Deadline deadline) {
    Program program = locate();
    checkRecent(version(program, deadline));
    return program;
  }

  static void checkRecent(Version version) {
    if (version.isBefore(OLDEST)) {
      throw SessionControlException.of(
          Reason.TOO_OLD,
          "Grok "
              + version
              + " is older than "
              + OLDEST
              + ", the first whose doors are tested. Run `grok update`.");
    }
  }

  Version version(Program program, Deadline deadline) {
    return versions.of(program, () -> Optional.of(ask(program, deadline))).orElseThrow();
  }

  /** The home is left as it is: npm's launcher would unpack the whole program into a new one. */
  private Version ask(Program program, Deadline deadline) {
    String said = children.describe(context, program, "--version", List.of(), deadline).strip();
    return Version.find(said)
        .filter(version -> said.startsWith("grok " + version))
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.NOT_INSTALLED,
                    program.path()
                        + " is not xAI's Grok: for its version it says "
                        + Text.quoted(said)
                        + ". Set SESSION_CONTROL_GROK_BIN to the right program."));
  }
}
