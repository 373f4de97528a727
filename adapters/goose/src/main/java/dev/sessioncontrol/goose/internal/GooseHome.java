package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where one goose keeps its sessions.
 *
 * @param state the folder of its logs, if that is known
 */
record GooseHome(Path sessions, Optional<Path> state, HomeEnvironment environment)
    implements LocalHome {
  static final String ROOT_VARIABLE = "GOOSE_PATH_ROOT";
  private static final String XDG_VARIABLE = "XDG_DATA_HOME";

  /** A configured home is a root as in {@code GOOSE_PATH_ROOT}, or goose's XDG data folder. */
  static Optional<GooseHome> locate(HarnessContext context, Optional<Path> configured) {
    UserFolders folders = new UserFolders(context.environment());
    Optional<Path> usual = usualData(folders);
    if (configured.isEmpty()) {
      return usual.map(data -> at(data, usualVariable(folders), true, context));
    }
    Path given = configured.get().toAbsolutePath();
    Path parent = given.getParent();
    boolean isData =
        !Platform.isWindows()
            && given.endsWith("goose")
            && Files.isDirectory(given.resolve("sessions"));
    Path data = isData ? given : given.resolve("data");
    if (HomePaths.isUsual(data, usual)) {
      return Optional.of(at(data, usualVariable(folders), true, context));
    }
    Map<String, String> overrides =
        isData && parent != null
            ? Map.of(ROOT_VARIABLE, "", XDG_VARIABLE, parent.toString())
            : Map.of(ROOT_VARIABLE, given.toString());
    return Optional.of(at(data, overrides, false, context));
  }

  @Override
  public Path store() {
    return sessions.resolve("sessions.db");
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(Place.database(store()));
  }

  /** Opening the database refuses one that is damaged, or of a later generation. */
  @Override
  public void checkGeneration(Deadline deadline) {
    GooseStore.open(this, deadline).close();
  }

  private static Optional<Path> usualData(UserFolders folders) {
    Optional<Path> root = folders.absolute(ROOT_VARIABLE);
    if (Platform.isWindows()) {
      root = root.or(() -> folders.absolute("APPDATA").map(path -> path.resolve("Block/goose")));
    }
    return root.map(path -> path.resolve("data"))
        .or(() -> folders.data().map(path -> path.resolve("goose")));
  }

  /** Returns the variable that moves the usual home, which another shell may lack. */
  private static Map<String, String> usualVariable(UserFolders folders) {
    return Stream.of(ROOT_VARIABLE, XDG_VARIABLE)
        .flatMap(name -> folders.absolute(name).map(path -> Map.of(name, path.toString())).stream())
        .findFirst()
        .orElse(Map.of());
  }

  private static GooseHome at(
      Path data, Map<String, String> pinned, boolean isUsual, HarnessContext context) {
    return new GooseHome(
        data.resolve("sessions"),
        state(data, pinned.getOrDefault(ROOT_VARIABLE, ""), context),
        HomeEnvironment.pin(context, pinned, isUsual));
  }

  private static Optional<Path> state(Path data, String root, HarnessContext context) {
    if (!root.isEmpty()) {
      return Optional.of(Path.of(root, "state"));
    }
    return Platform.isWindows()
        ? Optional.of(data)
        : new UserFolders(context.environment()).state().map(path -> path.resolve("goose"));
  }
}
