package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the installed Codex, and asks it what it is once for each file that it has been. */
final class CodexReleases {
  private record Known(Program program, Path realPath, FileTime modified, CodexRelease release) {}

  private final HarnessContext context;
  private final Children children;
  private volatile @Nullable Known known;

  CodexReleases(HarnessContext context, Children children) {
    this.context = context;
    this.children = children;
  }

  Program program() {
    return Program.locate(context, "codex", "SUPERCODE_CODEX_BIN");
  }

  CodexRelease installed(Deadline deadline) {
    Program program = program();
    Path realPath = Folders.real(program.path());
    FileTime modified =
        StoreFiles.stat(realPath)
            .map(BasicFileAttributes::lastModifiedTime)
            .orElse(FileTime.fromMillis(0));
    Known last = known;
    if (last == null || !last.equals(new Known(program, realPath, modified, last.release))) {
      Version version =
          Version.find(ask(program, "--version", deadline))
              .filter(CodexReleases::isRelease)
              .orElse(null);
      CodexRelease assumed = new CodexRelease(program, version, true);
      // Which release brought the daemon is not known, so an older one is asked.
      boolean hasDaemon =
          assumed.locksItsThreads() || ask(program, "--help", deadline).contains("--no-daemon");
      last = new Known(program, realPath, modified, new CodexRelease(program, version, hasDaemon));
      known = last;
    }
    return last.release;
  }

  /** A build from source calls itself 0.0.0. */
  private static boolean isRelease(Version version) {
    return !version.equals(new Version(0, 0, 0));
  }

  private String ask(Program program, String flag, Deadline deadline) {
    return children.describe(
        context, program, flag, List.of("CODEX_HOME", "CODEX_SQLITE_HOME"), deadline);
  }
}
