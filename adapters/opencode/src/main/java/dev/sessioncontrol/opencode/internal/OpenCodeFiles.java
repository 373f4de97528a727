package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.opencodeclient.internal.ProductFolders;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a product's files, and keeps it from those of another. */
record OpenCodeFiles(Product product, HarnessContext context) {
  Optional<Path> database(Optional<Path> configured) {
    Optional<Path> found = folders().database(configured);
    found.ifPresent(this::checkName);
    return found;
  }

  String databaseVariable() {
    return folders().databaseVariable();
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
    return pinsFile()
        .map(file -> PinnedIds.listedIn(file, "pinned"))
        .orElse(PinnedIds.of(Set.of()));
  }

  Optional<Path> pinsFile() {
    return folders().state().map(state -> state.resolve("session.json"));
  }

  /** Returns where it may keep what goes with a database: beside it, or in its own folder. */
  List<Path> dataFolders(Path database) {
    return Stream.concat(Stream.ofNullable(database.getParent()), folders().data().stream())
        .map(Folders::real)
        .distinct()
        .toList();
  }

  /** Returns what leads another shell to this database, and to the logins that go with it. */
  HomeEnvironment environmentFor(String database) {
    Map<String, String> pinned = new HashMap<>(Map.of(databaseVariable(), database));
    if (product.has(Habit.JOINS_A_DAEMON)) {
      pinned.put(product.variable("NO_DAEMON"), "1");
    }
    context
        .pathVariable(ProductFolders.DATA_VARIABLE)
        .ifPresent(data -> pinned.put(ProductFolders.DATA_VARIABLE, data.toString()));
    return HomeEnvironment.pin(context, pinned, context.home().isEmpty());
  }

  private ProductFolders folders() {
    return new ProductFolders(product, context);
  }
}
