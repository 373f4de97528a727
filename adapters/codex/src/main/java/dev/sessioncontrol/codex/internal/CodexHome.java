package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Toml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Where one Codex keeps its files and its databases, with the environment that makes a child agree.
 * A Codex that is run with another database folder builds a second index and leaves the real one
 * stale.
 */
record CodexHome(
    Path folder, Path databaseFolder, HomeEnvironment environment, KeptDatabases databases)
    implements LocalHome {
  static final String HOME_VARIABLE = "CODEX_HOME";
  static final String DATABASE_VARIABLE = "CODEX_SQLITE_HOME";

  static Optional<CodexHome> locate(
      HarnessContext context, Optional<Path> configured, KeptDatabases databases) {
    Optional<Path> usual = HomePaths.usual(context, HOME_VARIABLE, ".codex");
    return configured
        .map(given -> HomePaths.above("sessions", given))
        .or(() -> usual)
        .map(folder -> at(folder, usual, context, databases));
  }

  @Override
  public Path store() {
    return folder;
  }

  @Override
  public List<Path> storePaths() {
    return Stream.concat(
            Stream.of(folder, sessions(), archivedSessions()),
            ThreadIndex.newestFile(this).stream())
        .toList();
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.databases(databaseFolder, "state_*.sqlite"),
        Place.files(sessions(), "*/*/*/rollout-*"),
        Place.files(archivedSessions(), "rollout-*"),
        Place.files(folder, "{session_index.jsonl,.codex-global-state.json}"));
  }

  /** Codex raises the number when it starts an index afresh, and leaves the old file behind. */
  @Override
  public void checkGeneration(Deadline deadline) {
    new Generations("Codex")
        .checkNumbers(databaseFolder, ThreadIndex.FILE_NAME, ThreadIndex.NEWEST_READ);
  }

  boolean exists() {
    return StoreFiles.exists(folder);
  }

  Path sessions() {
    return folder.resolve("sessions");
  }

  /** Reads the pins that Codex's desktop app keeps in a file of its own, outside the index. */
  PinnedIds desktopPins() {
    return PinnedIds.listedIn(folder.resolve(".codex-global-state.json"), "pinned-thread-ids");
  }

  Path archivedSessions() {
    return folder.resolve("archived_sessions");
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(Program program, List<String> arguments) {
    return environment.command(program, arguments, folder);
  }

  private static CodexHome at(
      Path folder, Optional<Path> usual, HarnessContext context, KeptDatabases kept) {
    boolean isUsual = HomePaths.isUsual(folder, usual);
    // The variable belongs to the environment's own home, not to another that was configured.
    Optional<Path> fromVariable = context.pathVariable(DATABASE_VARIABLE);
    Path databases =
        configuredDatabaseFolder(folder, context)
            .or(() -> fromVariable.filter(path -> isUsual))
            .orElse(folder);

    Map<String, String> pinned = new TreeMap<>(Map.of(HOME_VARIABLE, folder.toString()));
    fromVariable.ifPresent(path -> pinned.put(DATABASE_VARIABLE, databases.toString()));

    return new CodexHome(folder, databases, HomeEnvironment.pin(context, pinned, isUsual), kept);
  }

  private static Optional<Path> configuredDatabaseFolder(Path folder, HarnessContext context) {
    Path file = folder.resolve("config.toml");
    return Optional.of(StoreFiles.readSettings(file))
        .filter(text -> text.contains("sqlite_home"))
        .map(text -> Toml.parse(file, text).path("sqlite_home").textValue())
        .map(
            value ->
                folder.resolve(HomePaths.expand("Codex's sqlite_home", value, context.userHome())));
  }
}
