package dev.sessioncontrol.opencodeclient.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Finds a product's folders and database by its own rules. Asking the program would create them.
 */
public record ProductFolders(Product product, HarnessContext context) {
  public static final String DATA_VARIABLE = "XDG_DATA_HOME";

  public String databaseVariable() {
    return product.variable("DB");
  }

  public Optional<Path> data() {
    return folder(DATA_VARIABLE, "share");
  }

  public Optional<Path> state() {
    return folder("XDG_STATE_HOME", "state");
  }

  /** A configured home is the data folder, or one database file. */
  public Optional<Path> database(Optional<Path> configured) {
    if (configured.isPresent()) {
      return configured.map(
          home ->
              StoreFiles.name(home).endsWith(".db") || Files.isRegularFile(home)
                  ? home
                  : databaseIn(home));
    }
    String named = context.variable(databaseVariable()).orElse(null);
    if (named == null) {
      return data().map(this::databaseIn);
    }
    if (named.equals(":memory:")) {
      return Optional.empty();
    }
    return new File(named).isAbsolute()
        ? context.pathVariable(databaseVariable())
        : data().map(folder -> folder.resolve(named));
  }

  /** Returns its folder under an XDG variable, or under its usual place in .local. */
  private Optional<Path> folder(String variable, String usualName) {
    return HomePaths.usual(context, variable, ".local/" + usualName)
        .map(base -> base.resolve(product.word()));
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
