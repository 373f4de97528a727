package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Toml;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one Vibe keeps its files.
 *
 * @param saveDir holds the store, the leases of open sessions and the plugins that sessions pin
 */
record VibeHome(Path folder, Path saveDir, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "VIBE_HOME";
  static final String STORE = "unified";
  private static final String OVER_CONFIG = "VIBE_SESSION_LOGGING__SAVE_DIR";

  /** Vibe's class for the setting takes its default from a variable that has no prefix. */
  private static final String UNDER_CONFIG = "SAVE_DIR";

  static Optional<VibeHome> locate(StoreAddress address) {
    HarnessContext context = address.context();
    Optional<Path> usual = HomePaths.usual(context, VARIABLE, ".vibe");
    return address
        .localHome()
        .map(Path::toAbsolutePath)
        .or(() -> usual)
        .map(folder -> at(folder, context, HomePaths.isUsual(folder, usual)));
  }

  /** The caller's variables speak of the caller's own home, and move no other's store. */
  private static VibeHome at(Path folder, HarnessContext context, boolean isUsual) {
    Path config = folder.resolve("config.toml");
    Optional<String> over = context.variable(OVER_CONFIG);
    Optional<String> under = context.variable(UNDER_CONFIG);
    Path saveDir =
        over.filter(value -> isUsual)
            .or(() -> Toml.values(config, "session_logging", "save_dir").stream().findFirst())
            .or(() -> under.filter(value -> isUsual))
            .filter(value -> !value.isEmpty())
            .map(value -> absolute(HomePaths.expand("save_dir", value, context.userHome())))
            .orElse(folder.resolve("logs").resolve("session"));
    Map<String, String> pinned = new HashMap<>(Map.of(VARIABLE, folder.toString()));
    if (over.isPresent() || under.isPresent()) {
      pinned.put(OVER_CONFIG, saveDir.toString());
    }
    return new VibeHome(
        folder, saveDir, HomeEnvironment.pin(context, pinned, isUsual, UNDER_CONFIG));
  }

  private static Path absolute(Path saveDir) {
    if (!saveDir.isAbsolute()) {
      throw StoreErrors.unreadable(
          saveDir,
          "Vibe's save_dir is relative, so each folder that it runs in has a store of its own. Set "
              + OVER_CONFIG
              + " to the absolute path of one",
          null);
    }
    return saveDir;
  }

  @Override
  public Path store() {
    return saveDir.resolve(STORE);
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.folders(store(), "[!.]*", "*"), Place.folders(store(), "[!.]*", "journal/*"));
  }

  /** Returns the command of a door, which reports to nobody. */
  Command command(Program server) {
    return agent(server, folder).with(Map.of("VIBE_ENABLE_TELEMETRY", "false"));
  }

  /** Returns a command that no project's settings can lead to another store. */
  Command agent(Program agent, Path cwd) {
    Map<String, String> variables = new HashMap<>(environment.variables());
    variables.put(OVER_CONFIG, saveDir.toString());
    // With logging off, Vibe works on a temporary store.
    variables.put("VIBE_SESSION_LOGGING__ENABLED", "true");
    return new Command(agent, List.of(), variables, cwd);
  }

  /** Looks at the lease that a process takes to open a session. A crash leaves its files behind. */
  Activity activity(String id) {
    Path leases = saveDir.resolve("active");
    if (!StoreFiles.exists(leases.resolve(id + ".lock"))) {
      return Activity.IDLE;
    }
    JsonNode holder = Json.parse(StoreFiles.readSettings(leases.resolve(id + ".lock.json")));
    return RunningProcess.stillRuns(
            holder.path("process_id").asLong(), Json.time(holder.path("acquired_at")))
        ? Activity.BUSY
        : Activity.UNKNOWN;
  }
}
