package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds OpenCode's database by OpenCode's rules. Asking the program would create the file. */
final class OpenCodeHome {
  private static final String USUAL_NAME = "opencode.db";

  private OpenCodeHome() {}

  /** A configured home is the data folder, or one database file. */
  static Optional<Path> database(HarnessContext context, Optional<Path> configured) {
    if (configured.isPresent()) {
      return configured.map(
          home ->
              StoreFiles.name(home).endsWith(".db") || Files.isRegularFile(home)
                  ? home
                  : databaseIn(home));
    }
    Optional<Path> data =
        context
            .pathVariable("XDG_DATA_HOME")
            .or(() -> context.userHome().map(home -> home.resolve(".local").resolve("share")))
            .map(base -> base.resolve("opencode"));
    String named = context.variable("OPENCODE_DB").orElse(null);
    if (named == null) {
      return data.map(OpenCodeHome::databaseIn);
    }
    if (named.equals(":memory:")) {
      return Optional.empty();
    }
    return new File(named).isAbsolute()
        ? context.pathVariable("OPENCODE_DB")
        : data.map(folder -> folder.resolve(named));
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
