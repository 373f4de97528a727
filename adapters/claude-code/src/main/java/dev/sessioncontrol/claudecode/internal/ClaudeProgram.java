package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.store.FileMemo;

/** The {@code claude} program, of which a door can use only a release that has a safe mode. */
final class ClaudeProgram extends HarnessProgram {
  /** Earlier releases are asked for their options. */
  private static final Version KNOWN_TO_DO = new Version(2, 1, 358);

  private final FileMemo<Boolean> hasSafeMode = new FileMemo<>();

  ClaudeProgram(HarnessContext context) {
    super(context, "claude", "HOME", ClaudeCodeHome.VARIABLE);
  }

  @Override
  public Program usable(Deadline deadline) {
    Program claude = locate();
    if (version(deadline).map(found -> found.isBefore(KNOWN_TO_DO)).orElse(true)
        && !hasSafeMode
            .get(
                claude.path(), path -> ask(claude, "--help", deadline).contains(Headless.SAFE_MODE))
            .orElse(false)) {
      throw SessionControlException.of(
          Reason.TOO_OLD,
          claude.path()
              + " has no "
              + Headless.SAFE_MODE
              + ", so it would run your hooks. Run `claude update`.");
    }
    return claude;
  }
}
