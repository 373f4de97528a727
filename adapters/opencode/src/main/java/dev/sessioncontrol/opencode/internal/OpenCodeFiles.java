package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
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

/** Finds a product's files by its own rules. Asking the program would create the database. */
record OpenCodeFiles(Product product, HarnessContext context) {
  private static final String DATA_VARIABLE = "XDG_DATA_HOME";

  /** A configured home is the data folder, or one database file. */
  Optional<Path> database(Optional<Path> configured) {
    Optional<Path> found = find(configured);
    found.ifPresent(this::checkName);
    return found;
  }

  private Optional<Path> find(Optional<Path> configured) {
    if (configured.isPresent()) {
      return configured.map(
          home ->
              StoreFiles.name(home).endsWith(".db") || Files.isRegularFile(home)
                  ? home
                  : databaseIn(home));
    }
    Optional<Path> data = folder(DATA_VARIABLE, "share");
    String named = context.variable(databaseVariable()).orElse(null);
    if (named == null) {
      return data.map(this::databaseIn);
    }
    if (named.equals(":memory:")) {
      return Optional.empty();
    }
    return new File(named).isAbsolute()
        ? context.pathVariable(databaseVariable())
        : data.map(folder -> folder.resolve(named));
  }

  String databaseVariable() {
    return product.variable("DB");
  }

  /** Refuses OpenCode a database that only Kilo has used, whatever its name. */
  void checkIsOwn(Sqlite database) {
    if (product == Product.OPENCODE && database.hasTable("kilo_board") && isKilosAlone(database)) {
      throw ofAnother(database.file());
    }
  }

  /**
   * Kilo adds its tables to any database that it is once started on, and OpenCode goes on using
   * that. So it takes sessions, and each with a version of Kilo's, to tell.
   */
  private static boolean isKilosAlone(Sqlite database) {
    String any = "SELECT 1 FROM session";
    return !hasOpenCodesName(database.file())
        && !database.hasTable(new Tables2().sessions())
        && database.columns("session").contains("version")
        && database.exists(any)
        && !database.exists(
            any + " WHERE coalesce(CAST(version AS INTEGER), 0) < " + Product.KILO.oldestMajor());
  }

  private void checkName(Path database) {
    if (product != Product.OPENCODE && hasOpenCodesName(database)) {
      throw ofAnother(database);
    }
  }

  private static boolean hasOpenCodesName(Path database) {
    return StoreFiles.name(Folders.real(database)).equals(Product.OPENCODE.databaseName());
  }

  /** It would read as this product's, whose program would change its tables as it starts. */
  private SessionControlException ofAnother(Path database) {
    return StoreErrors.unreadable(
        database,
        "it is another program's database. Check the configured home and " + databaseVariable(),
        null);
  }

  /**
   * Reads the pins of the terminal interface, which keeps them in a file of its own whichever
   * server it shows.
   */
  PinnedIds pins() {
    return folder("XDG_STATE_HOME", "state")
        .map(state -> PinnedIds.listedIn(state.resolve("session.json"), "pinned"))
        .orElse(PinnedIds.of(Set.of()));
  }

  /** Returns where it may keep what goes with a database: beside it, or in its own folder. */
  List<Path> dataFolders(Path database) {
    return Stream.concat(
            Stream.ofNullable(database.getParent()), folder(DATA_VARIABLE, "share").stream())
        .map(Folders::real)
        .distinct()
        .toList();
  }

  /** Returns its folder under an XDG variable, or under its usual place in .local. */
  private Optional<Path> folder(String variable, String usualName) {
    return HomePaths.usual(context, variable, ".local/" + usualName)
        .map(base -> base.resolve(product.word()));
  }

  /** Returns what leads another shell to this database, and to the logins that go with it. */
  HomeEnvironment environmentFor(String database) {
    Map<String, String> pinned = new HashMap<>(Map.of(databaseVariable(), database));
    if (product.has(Habit.JOINS_A_DAEMON)) {
      pinned.put(product.variable("NO_DAEMON"), "1");
    }
    context
        .pathVariable(DATA_VARIABLE)
        .ifPresent(data -> pinned.put(DATA_VARIABLE, data.toString()));
    return HomeEnvironment.pin(context, pinned, context.home().isEmpty());
  }

  /** A build from another channel, such as a distribution's, names the file after the channel. */
  private Path databaseIn(Path folder) {
    Path usual = folder.resolve(product.databaseName());
    if (StoreFiles.exists(usual)) {
      return usual;
    }
    List<Path> channels =
        StoreFiles.entries(folder).stream()
            .filter(file -> StoreFiles.name(file).matches(product.word() + "-.+\\.db"))
            .sorted()
            .toList();
    if (channels.size() > 1) {
      throw StoreErrors.unreadable(
          folder,
          "it has several databases, "
              + channels.stream().map(StoreFiles::name).toList()
              + ". Set "
              + databaseVariable()
              + " to one",
          null);
    }
    return channels.isEmpty() ? usual : channels.get(0);
  }
}
