package dev.sessioncontrol.codex.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The shell line that puts rollouts back where their rows say. Codex moves a thread's files and
 * then updates its row; one that is ended in between leaves a thread that it cannot find again.
 */
final class WayBack {
  private final CodexHome home;
  private final Map<Path, List<String>> filesByFolder = new TreeMap<>();

  WayBack(CodexHome home) {
    this.home = home;
  }

  /** Adds a thread's moves. Returns false, having added none, if moves alone would not mend it. */
  boolean add(StoredThread thread) {
    ThreadIndex.Entry entry = thread.entry();
    Path rowsFolder = entry == null ? null : folderNamedBy(entry).orElse(null);
    if (entry == null || rowsFolder == null || !thread.names().containsAll(entry.rolloutName())) {
      return false;
    }
    Map<Path, Path> folderByFile = new TreeMap<>();
    for (Rollout rollout : thread.rollouts()) {
      boolean archived = entry.row().archived();
      boolean isRows = entry.rolloutName().contains(rollout.name());
      Path usual = archived ? home.archivedSessions() : rollout.name().activeFolder(home);
      boolean isInPlace =
          isRows
              ? Folders.real(rollout.folder()).equals(Folders.real(rowsFolder))
              : rollout.archived() == archived;
      if (!isInPlace) {
        if (hasTwin(rollout, thread)) {
          return false;
        }
        folderByFile.put(rollout.path(), isRows ? rowsFolder : usual);
      }
    }
    folderByFile.forEach(
        (file, folder) ->
            filesByFolder.computeIfAbsent(folder, key -> new ArrayList<>()).add(file.toString()));
    return !folderByFile.isEmpty();
  }

  /** It overwrites nothing, however late it is run. */
  String line() {
    List<List<String>> commands = new ArrayList<>();
    filesByFolder.forEach(
        (folder, files) -> {
          if (!Files.isDirectory(folder)) {
            commands.add(List.of("mkdir", "-p", folder.toString()));
          }
          List<String> move = new ArrayList<>(List.of("mv", "-n"));
          move.addAll(files);
          move.add(folder + "/");
          commands.add(move);
        });
    return commands.stream().map(ShellWords::join).collect(joining(" && "));
  }

  /** Gives nothing for a row that points into another home, or to the side that it is not on. */
  private Optional<Path> folderNamedBy(ThreadIndex.Entry entry) {
    Path side = entry.row().archived() ? home.archivedSessions() : home.sessions();
    return entry
        .path()
        .map(Path::getParent)
        .filter(folder -> Folders.real(folder).startsWith(Folders.real(side)));
  }

  /** Of two copies in different folders, only a person can say which one counts. */
  private static boolean hasTwin(Rollout rollout, StoredThread thread) {
    return thread.rollouts().stream()
        .anyMatch(
            other ->
                other.name().equals(rollout.name()) && !other.folder().equals(rollout.folder()));
  }
}
