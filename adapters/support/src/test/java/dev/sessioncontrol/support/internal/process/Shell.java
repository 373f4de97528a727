package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Commands for the system's shell, with an environment built from nothing. */
public final class Shell {
  private Shell() {}

  public static Command script(Path folder, String script) {
    return new Command(
        new Program(Path.of("/bin/sh"), "sh"),
        List.of("-c", script),
        Map.of("PATH", "/usr/bin:/bin", "ONLY", "this"),
        folder);
  }

  public static Deadline patient() {
    return Deadline.after(Duration.ofSeconds(60));
  }
}
