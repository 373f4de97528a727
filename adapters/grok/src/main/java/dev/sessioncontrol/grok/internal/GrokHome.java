package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where one Grok keeps its files. */
record GrokHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "GROK_HOME";

  static Optional<GrokHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual = HomePaths.usual(context, VARIABLE, ".grok");
    return configured.or(() -> usual).map(folder -> at(folder.toAbsolutePath(), usual, context));
  }

  @Override
  public Path store() {
    return folder.resolve("sessions");
  }

  Path config() {
    return folder.resolve("config.toml");
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(Program program, String... arguments) {
    return environment.command(program, List.of(arguments), folder);
  }

  private static GrokHome at(Path folder, Optional<Path> usual, HarnessContext context) {
    return new GrokHome(
        folder,
        HomeEnvironment.pin(
            context, Map.of(VARIABLE, folder.toString()), HomePaths.isUsual(folder, usual)));
  }
}
