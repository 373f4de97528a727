package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Path;
import java.util.List;

/** Where one Grok keeps its files. */
record GrokHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "GROK_HOME";

  @Override
  public Path store() {
    return folder.resolve("sessions");
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
            Place.folders(store(), "*/*", "*"),
            Place.files(folder, "config.toml"),
            Place.database(DashboardPins.database(this)))
        .listingOnly(
            (ref, deadline) ->
                GrokStore.open()
                    .find(store(), ref.id(), deadline)
                    .filter(SummaryFile::isListed)
                    .isPresent());
  }

  Path config() {
    return folder.resolve("config.toml");
  }

  /** Starts an agent of our own. A leader is shared with the user's clients, and would live on. */
  Command agent(Program program) {
    return command(program, "agent", "--no-leader", "stdio");
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(Program program, String... arguments) {
    return environment.command(program, List.of(arguments), folder);
  }
}
