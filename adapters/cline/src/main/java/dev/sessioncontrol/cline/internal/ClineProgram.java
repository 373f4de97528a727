package dev.sessioncontrol.cline.internal;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.process.Node;
import java.util.Optional;

/** Finds {@code cline}, and learns its version without letting it look for an update. */
final class ClineProgram extends HarnessProgram {

  /** An earlier release may lack the commands, and send them to its model as a prompt. */
  private static final Version OLDEST = new Version(3, 0, 76);

  ClineProgram(HarnessContext context) {
    super(context, "cline");
  }

  @Override
  public Program usable(Deadline deadline) {
    return locateSince(OLDEST, "Cline", "Run `cline update`.", deadline);
  }

  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    return Node.packageVersion(
            program, name -> name.equals("cline") || name.startsWith("@cline/cli"))
        .or(
            () ->
                Version.find(
                    ask(program, "--version", ClineHome.FOLDERS, ClineHome.OFFLINE, deadline)));
  }
}
