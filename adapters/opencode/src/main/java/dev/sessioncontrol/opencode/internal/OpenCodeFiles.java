package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds OpenCode's files by OpenCode's rules. Asking the program would create the database. */
final class OpenCodeFiles {
  private static final String DATA_VARIABLE = "XDG_DATA_HOME";
  private static final String USUAL_NAME = "opencode.db";

  private OpenCodeFiles() {}

  /** A configured home is the data folder, or one database file. */
  static Optional<Path> database(HarnessContext context, Optional<Path> configured) {
    if (configured.isPresent()) {
      return configured.map(
          home ->
              StoreFiles.name(home).endsWith(".db") || Files.isRegularFile(home)
                  ? home
                  : databaseIn(home));
    }
    Optional<Path> data = folder(context, DATA_VARIABLE, "share");
    String named = context.variable("OPENCODE_DB").orElse(null);
    if (named == null) {
      return data.map(OpenCodeFiles::databaseIn);
    }
    if (named.equals(":memory:")) {
      return Optional.empty();
    }
    return new File(named).isAbsolute()
        ? context.pathVariable("OPENCODE_DB")
        : data.map(folder -> folder.resolve(named));
  }

  /**
   * Reads the pins of the terminal interface, which keeps them in a file of its own whichever
   * server it shows.
   */
  static PinnedIds pins(HarnessContext context) {
    return folder(context, "XDG_STATE_HOME", "state")
        .map(state -> PinnedIds.listedIn(state.resolve("session.json"), "pinned"))
        .orElse(PinnedIds.of(Set.of()));
  }

  /** Returns where OpenCode may keep what goes with a database: beside it, or in its own folder. */
  static List<Path> dataFolders(HarnessContext context, Path database) {
    return Stream.concat(
            Stream.ofNullable(database.getParent()),
            folder(context, DATA_VARIABLE, "share").stream())
        .map(Folders::real)
        .distinct()
        .toList();
  }

  /** Returns OpenCode's folder under an XDG variable, or under its usual place in .local. */
  private static Optional<Path> folder(HarnessContext context, String variable, String usualName) {
    return HomePaths.usual(context, variable, ".local/" + usualName)
        .map(base -> base.resolve("opencode"));
  }

  /** Returns what leads another shell to this database, and to the logins that go with it. */
  static HomeEnvironment environmentFor(HarnessContext context, String database) {
    Map<String, String> pinned = new HashMap<>(Map.of("OPENCODE_DB", database));
    context
        .pathVariable(DATA_VARIABLE)
        .ifPresent(data -> pinned.put(DATA_VARIABLE, data.toString()));
    return HomeEnvironment.pin(context, pinned, context.home().isEmpty());
  }

  /** A build from another channel, such as a distribution's, names the file after the channel. */
  private static Path databaseIn(Path folder) {
    Path usual = folder.resolve(USUAL_NAME);
    if (StoreFiles.exists(usual)) {
      return usual;
    }
    List<Path> channels =
        StoreFiles.entries(folder).stream()
            .filter(file -> StoreFiles.name(file).matches("opencode-.+\\.db"))
            .sorted()
            .toList();
    if (channels.size() > 1) {
      throw StoreErrors.unreadable(
          folder,
          "it has several databases, "
              + channels.stream().map(StoreFiles::name).toList()
              + ". Set OPENCODE_DB to one",
          null);
    }
    return channels.isEmpty() ? usual : channels.get(0);
  }
}
