package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the installed Codex, and asks it what it is once for each file that it has been. */
final class CodexReleases {
  private static final List<String> HOME_VARIABLES =
      List.of(CodexHome.HOME_VARIABLE, CodexHome.DATABASE_VARIABLE);

  /** What a build from source calls itself. */
  private static final Version NO_RELEASE = new Version(0, 0, 0);

  private final HarnessContext context;
  private final ChildProcesses children;
  private final ProgramVersions versions = new ProgramVersions();
  private final Map<Version, Boolean> hasDaemon = new ConcurrentHashMap<>();

  CodexReleases(HarnessContext context, ChildProcesses children) {
    this.context = context;
    this.children = children;
  }

  Program program() {
    return Program.locate(context, "codex", "SUPERCODE_CODEX_BIN");
  }

  CodexRelease installed(Deadline deadline) {
    Program program = program();
    Version version =
        versions
            .of(program, () -> children.version(context, program, HOME_VARIABLES, deadline))
            .filter(found -> !found.equals(NO_RELEASE))
            .orElse(null);
    CodexRelease recent = new CodexRelease(program, version, true);
    if (version == null || recent.locksItsThreads()) {
      return recent;
    }
    // Which release brought the daemon is not known, so an older one is asked.
    if (!hasDaemon.containsKey(version)) {
      String help = children.describe(context, program, "--help", HOME_VARIABLES, deadline);
      hasDaemon.put(version, help.contains("--no-daemon"));
    }
    return new CodexRelease(program, version, hasDaemon.getOrDefault(version, false));
  }
}
