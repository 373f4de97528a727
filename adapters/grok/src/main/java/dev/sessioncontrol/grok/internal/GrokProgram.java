package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.util.Optional;

/**
 * Finds xAI's {@code grok}. Other products go by that name, and one of them would send our
 * arguments to its model as a prompt.
 */
final class GrokProgram extends HarnessProgram {
  /** Earlier releases may remove month-old files of other sessions when they are started. */
  private static final Version OLDEST = new Version(1, 0, 41);

  /** Names no home variable: npm's launcher would unpack the whole program into a scratch home. */
  GrokProgram(HarnessContext context) {
    super(context, "grok");
  }

  @Override
  public Program usable(Deadline deadline) {
    return locateSince(OLDEST, GrokHarness.NAME, "Run `grok update`.", deadline);
  }

  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    String said = ask(program, "--version", deadline).strip();
    Optional<Version> version =
        Version.find(said).filter(found -> said.startsWith("grok " + found));
    if (version.isEmpty()) {
      throw SessionControlException.of(
          Reason.NOT_INSTALLED,
          program.path()
              + " is not xAI's Grok: for its version it says "
              + Text.quoted(said)
              + ". Set SESSION_CONTROL_GROK_BIN to the right program.");
    }
    return version;
  }
}
