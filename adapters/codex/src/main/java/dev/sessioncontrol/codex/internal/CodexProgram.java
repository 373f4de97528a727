package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the installed Codex, and learns what it can do. */
final class CodexProgram extends HarnessProgram {
  /** What a build from source calls itself. */
  private static final Version NO_RELEASE = new Version(0, 0, 0);

  private final Map<Version, Boolean> hasDaemon = new ConcurrentHashMap<>();

  CodexProgram(HarnessContext context) {
    super(context, "codex", CodexHome.HOME_VARIABLE, CodexHome.DATABASE_VARIABLE);
  }

  @Override
  public Program locate() {
    return Program.locate(context, "codex", "SUPERCODE_CODEX_BIN");
  }

  @Override
  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    return super.askVersion(program, deadline).filter(found -> !found.equals(NO_RELEASE));
  }

  CodexRelease release(Deadline deadline) {
    Program program = locate();
    Version version = version(deadline).orElse(null);
    CodexRelease recent = new CodexRelease(program, version, true);
    if (version == null || recent.locksItsThreads()) {
      return recent;
    }
    // Which release brought the daemon is not known, so an older one is asked.
    if (!hasDaemon.containsKey(version)) {
      hasDaemon.put(version, ask(program, "--help", deadline).contains("--no-daemon"));
    }
    return new CodexRelease(program, version, hasDaemon.getOrDefault(version, false));
  }
}
