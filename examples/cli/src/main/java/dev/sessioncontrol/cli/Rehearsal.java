package dev.sessioncontrol.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.files.FileTrees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * What the launcher runs to learn which classes belong in its class-data archive: the everyday
 * commands, on made-up stores. So the archive is the same whatever the user ran first, and making
 * it never touches a real store.
 */
final class Rehearsal {
  static final List<List<String>> COMMANDS =
      List.of(
          List.of("list", "--limit", "2"),
          List.of("list", "--cwd", SampleStores.FOLDER, "--json"),
          List.of("show", "codex", SampleStores.ID),
          List.of("export", "claude-code", SampleStores.ID),
          List.of("search", "hello"),
          List.of("usage"),
          List.of("--help"));

  private Rehearsal() {}

  /** Takes an empty folder, and leaves SQLite's native library in it. */
  public static void main(String[] args) throws IOException, SQLException {
    Path folder = Path.of(args[0]);
    unpackSqlite(folder);
    Path home = Files.createDirectory(folder.resolve("home"));
    SampleStores.writeInto(home);
    for (List<String> command : COMMANDS) {
      Main.run(Map.of("HOME", home.toString()), command.toArray(String[]::new));
    }
    FileTrees.delete(home);
  }

  /** Left to itself, the driver runs {@code uname}, then unpacks and compares it, at each start. */
  private static void unpackSqlite(Path folder) throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(resource)) {
      Files.write(
          folder.resolve(name), requireNonNull(library, resource).readAllBytes(), CREATE_NEW, SYNC);
    }
  }
}
