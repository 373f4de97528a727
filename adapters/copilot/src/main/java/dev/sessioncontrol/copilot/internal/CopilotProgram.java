package dev.sessioncontrol.copilot.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.util.Optional;

/** Finds GitHub's {@code copilot}. A tool of AWS has the same name. */
final class CopilotProgram extends HarnessProgram {
  /** It is not known that earlier releases stay offline, or delete by the exact id. */
  private static final Version OLDEST = new Version(1, 0, 102);

  CopilotProgram(HarnessContext context) {
    super(context, "copilot");
  }

  @Override
  public Program usable(Deadline deadline) {
    return locateSince(OLDEST, CopilotHarness.NAME, "Run `copilot update`.", deadline);
  }

  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    String said = ask(program, "--version", deadline).strip();
    Optional<Version> version = Version.find(said);
    if (version.isEmpty() || !said.contains("GitHub Copilot CLI")) {
      throw SessionControlException.of(
          Reason.NOT_INSTALLED,
          "%s is not GitHub Copilot CLI: for its version it says %s. Set SESSION_CONTROL_COPILOT_BIN to the right program."
              .formatted(program.path(), Text.quoted(said)));
    }
    return version;
  }
}
