package dev.sessioncontrol.pi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Where one pi keeps its sessions.
 *
 * @param flat whether the files lie in the folder itself, and not in a folder for each project
 */
record PiHome(Path store, boolean flat, HomeEnvironment environment) implements LocalHome {
  static final String HOME_VARIABLE = "PI_CODING_AGENT_DIR";
  private static final String SESSIONS_VARIABLE = "PI_CODING_AGENT_SESSION_DIR";

  static Optional<PiHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        context
            .variable(HOME_VARIABLE)
            .map(
                value ->
                    HomePaths.expand(HOME_VARIABLE, value, context.userHome()).toAbsolutePath())
            .or(() -> context.userHome().map(home -> home.resolve(".pi").resolve("agent")));
    return configured.or(() -> usual).map(folder -> at(folder.toAbsolutePath(), usual, context));
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.conversations(store, flat ? "*.jsonl" : "*/*.jsonl", PiHome::idInName));
  }

  /** pi names a file for its time and its id. */
  private static Optional<String> idInName(Path file) {
    String name = StoreFiles.name(file);
    int start = name.indexOf('_') + 1;
    return start == 0
        ? Optional.empty()
        : Optional.of(name.substring(start, name.lastIndexOf('.')));
  }

  private static PiHome at(Path folder, Optional<Path> usual, HarnessContext context) {
    boolean isUsual = HomePaths.isUsual(folder, usual);
    Map<String, String> pinned = new TreeMap<>(Map.of(HOME_VARIABLE, folder.toString()));
    // The variable belongs to the environment's own home, not to another that was configured.
    Optional<String> variable = context.variable(SESSIONS_VARIABLE);
    if (variable.isPresent() && !isUsual) {
      pinned.put(SESSIONS_VARIABLE, "");
    }
    // A relative folder lies in each project, and there is no list of those.
    Optional<Path> custom =
        variable
            .filter(value -> isUsual)
            .map(value -> HomePaths.expand(SESSIONS_VARIABLE, value, context.userHome()))
            .or(() -> setting(folder, context))
            .filter(Path::isAbsolute);

    if (variable.isPresent() && isUsual) {
      custom.ifPresent(sessions -> pinned.put(SESSIONS_VARIABLE, sessions.toString()));
    }
    return new PiHome(
        custom.orElse(folder.resolve("sessions")),
        custom.isPresent(),
        HomeEnvironment.pin(context, pinned, isUsual));
  }

  /** Settings that are not JSON are passed over, as pi does. */
  private static Optional<Path> setting(Path folder, HarnessContext context) {
    JsonNode settings = Json.parse(StoreFiles.readSettings(folder.resolve("settings.json")));
    return Optional.ofNullable(Json.text(settings.path("sessionDir")))
        .map(value -> HomePaths.expand("pi's sessionDir", value, context.userHome()));
  }
}
