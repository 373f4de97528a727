package dev.sessioncontrol.cline.internal;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one Cline keeps its data.
 *
 * @param store has a folder for each session
 * @param databases has the index of sessions, and the databases of the hub
 */
record ClineHome(Path data, Path store, Path databases, HomeEnvironment environment)
    implements LocalHome {

  static final String VARIABLE = "CLINE_DATA_DIR";
  private static final String ROOT = "CLINE_DIR";
  private static final String SESSIONS = "CLINE_SESSION_DATA_DIR";
  private static final String DATABASES = "CLINE_DB_DATA_DIR";
  static final List<String> FOLDERS = List.of(ROOT, VARIABLE, SESSIONS, DATABASES);
  static final Generations GENERATIONS = new Generations(ClineHarness.NAME);

  /** Turns off the update, the telemetry and, by the last, the request for feature flags. */
  static final Map<String, String> OFFLINE =
      Map.of("CLINE_NO_AUTO_UPDATE", "1", "CLINE_TELEMETRY_DISABLED", "1", "E2E_TEST", "true");

  /** The variables that move a half of the usual home do not apply to any other. */
  static Optional<ClineHome> locate(StoreAddress address) {
    HarnessContext context = address.context();
    Optional<Path> usual =
        context
            .pathVariable(VARIABLE)
            .or(() -> HomePaths.usual(context, ROOT, ".cline").map(root -> root.resolve("data")));
    Optional<Path> given = address.localHome().map(ClineHome::dataIn);
    return given.or(() -> usual).map(data -> at(context, data, HomePaths.isUsual(data, usual)));
  }

  /** Takes {@code ~/.cline} for the folder of data inside it. */
  private static Path dataIn(Path given) {
    Path inner = given.resolve("data");
    return (Files.isDirectory(inner) ? inner : given).toAbsolutePath();
  }

  private static ClineHome at(HarnessContext context, Path data, boolean isUsual) {
    Path store =
        context.pathVariable(SESSIONS).filter(moved -> isUsual).orElse(data.resolve("sessions"));
    Path databases =
        context.pathVariable(DATABASES).filter(moved -> isUsual).orElse(data.resolve("db"));
    Map<String, String> pinned =
        Map.of(
            VARIABLE, data.toString(), SESSIONS, store.toString(), DATABASES, databases.toString());
    return new ClineHome(
        data, store, databases, HomeEnvironment.pin(context, pinned, isUsual, ROOT));
  }

  Path database() {
    return databases.resolve("sessions.db");
  }

  Path hookLog() {
    return data.resolve("logs/hooks.jsonl");
  }

  Path typedPrompts() {
    return data.resolve("cache/user_input_history.jsonl");
  }

  Sqlite open(Deadline deadline) {
    return GENERATIONS.open(database(), deadline, "sessions");
  }

  /** Returns a file in a session's folder, all of whose own files are named for it. */
  Path file(String id, String ending) {
    return store.resolve(id).resolve(id + ending);
  }

  @Override
  public List<Path> storePaths() {
    return List.of(store, database());
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(Place.folders(store, "*", "*.json"), Place.database(database()));
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    open(deadline).close();
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(Program cline, List<String> arguments) {
    Map<String, String> variables = new HashMap<>(environment.variables());
    variables.putAll(OFFLINE);
    return new Command(cline, arguments, variables, Files.isDirectory(store) ? store : databases);
  }
}
