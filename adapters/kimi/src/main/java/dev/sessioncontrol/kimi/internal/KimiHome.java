package dev.sessioncontrol.kimi.internal;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where one Kimi Code keeps its files. */
record KimiHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "KIMI_CODE_HOME";

  /** Keeps a door from the network, from scheduled prompts, and from indexing every session. */
  static final Map<String, String> QUIET =
      Map.of(
          "KIMI_DISABLE_TELEMETRY", "1",
          "KIMI_CODE_NO_AUTO_UPDATE", "1",
          "KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START", "0",
          "KIMI_DISABLE_CRON", "1",
          "KIMI_CODE_SEARCH_SYNC_SESSION_CAP", "1",
          "KIMI_CODE_SEARCH_SYNC_DEBOUNCE_MS", "86400000");

  /** With these the user lets others into a server of their own. */
  private static final List<String> WAYS_IN =
      List.of(
          "KIMI_CODE_PASSWORD",
          "KIMI_CODE_ALLOWED_HOSTS",
          "KIMI_CODE_CORS_ORIGINS",
          "KIMI_CODE_DISABLE_HOST_CHECK");

  @Override
  public Path store() {
    return folder.resolve("sessions");
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(Place.folders(store(), "*/*", "{state.json,session-meta}"));
  }

  /** Returns the command of a door. It runs in the home, which is no project's folder. */
  Command command(Program kimi, String... arguments) {
    Map<String, String> variables = new HashMap<>(environment.variables());
    variables.putAll(QUIET);
    WAYS_IN.forEach(variables::remove);
    return new Command(kimi, List.of(arguments), variables, folder);
  }
}
