package dev.sessioncontrol.kimi.internal;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.process.Node;
import java.util.List;
import java.util.Optional;

/** Finds Kimi Code's {@code kimi}. */
final class KimiProgram extends HarnessProgram {
  /** Its predecessor, Kimi CLI, has the same command, lower versions and another store. */
  private static final Version OLDEST = new Version(2, 1, 0);

  KimiProgram(HarnessContext context) {
    super(context, "kimi");
  }

  @Override
  public Program usable(Deadline deadline) {
    return locateSince(
        OLDEST,
        "Kimi",
        "Install a later Kimi Code, or name it in SESSION_CONTROL_KIMI_BIN.",
        deadline);
  }

  @Override
  public Optional<Version> version(Deadline deadline) {
    return Node.packageVersion(locate(), "@moonshot-ai/kimi-code"::equals)
        .or(() -> super.version(deadline));
  }

  /** The native build installs an update that is waiting, whatever it is asked. */
  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    return Version.find(
        ask(program, "--version", List.of(KimiHome.VARIABLE), KimiHome.QUIET, deadline));
  }
}
