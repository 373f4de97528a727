package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import java.nio.file.Path;
import java.util.Optional;

/** Claude Code's configuration folder. */
record ClaudeCodeHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "CLAUDE_CONFIG_DIR";
  private static final String PROJECTS = "projects";

  /**
   * Setting the variable also moves {@code ~/.claude.json}, so a terminal gets it only if it must.
   */
  static Optional<ClaudeCodeHome> locate(StoreAddress address) {
    return HomePaths.locate(
        address,
        VARIABLE,
        ".claude",
        given -> HomePaths.above(PROJECTS, given),
        ClaudeCodeHome::new);
  }

  /** Returns the folder that holds a folder of transcripts for each project. */
  @Override
  public Path store() {
    return folder.resolve(PROJECTS);
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
            Place.conversations(store(), "*/*", TranscriptFile.SUFFIX),
            Place.folders(store(), "*/????????-????-????-????-????????????", "*.json"),
            Place.files(folder, "jobs/pins.json"))
        .listingOnly(
            (ref, deadline) ->
                Projects.of(this)
                    .newestTranscript(ref.id())
                    .filter(file -> RowReader.fresh().read(file).listed())
                    .isPresent());
  }

  /** Returns the folder in which each running Claude Code keeps a file. */
  Path registry() {
    return folder.resolve("sessions");
  }
}
