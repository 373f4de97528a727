package dev.sessioncontrol.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The CLI's launcher, run in a lab on this JVM's JDK. */
public final class Launcher {
  private final Lab lab;
  private final Path program;

  /** Takes the one that the build left beside the jar. */
  public Launcher(Lab lab) {
    this(lab, Build.TODAY.jar().resolveSibling("dist/bin/session-control"));
  }

  Launcher(Lab lab, Path program) {
    this.lab = lab;
    this.program = program;
    lab.environment.put("JAVA_HOME", System.getProperty("java.home"));
  }

  public Lab.Run run(String... arguments) throws IOException, InterruptedException {
    return lab.run(program, arguments);
  }

  /** Waits for the archive that an earlier run has set going, and returns its folder. */
  public Path awaitArchive() throws Exception {
    Lab.await("the launcher's archive", () -> filledSlot().isPresent());
    return filledSlot().orElseThrow();
  }

  private Optional<Path> filledSlot() throws IOException {
    Path cache = Path.of(lab.environment.getOrDefault("XDG_CACHE_HOME", lab.home + "/.cache"));
    try (Stream<Path> slots = Files.list(cache.resolve("session-control/launcher-1"))) {
      return slots
          .filter(slot -> Files.exists(slot.resolve("stamp")))
          .filter(slot -> Files.notExists(slot.resolve("lock")))
          .findFirst();
    }
  }
}
