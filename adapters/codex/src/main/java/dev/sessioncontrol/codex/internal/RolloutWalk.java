package dev.sessioncontrol.codex.internal;

import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The names of all rollouts in a home, from one walk. It says where to look, not what is there. */
final class RolloutWalk {
  private static final int DEEPEST = 4;

  private final CodexHome home;
  private final Map<String, List<Path>> pathsByThread;
  private @Nullable Map<String, String> threadsByRevision;

  RolloutWalk(CodexHome home, Deadline deadline) {
    this(home, new HashMap<>());
    forEach(home, deadline, addingTo(pathsByThread));
  }

  /** Stands for some of the rollouts only. */
  RolloutWalk(CodexHome home, Map<String, List<Path>> pathsByThread) {
    this.home = home;
    this.pathsByThread = pathsByThread;
  }

  static RolloutWalk once(CodexHome home, Batch batch, Deadline deadline) {
    return batch.once(RolloutWalk.class, home.folder(), () -> new RolloutWalk(home, deadline));
  }

  /** Holds only some threads' rollouts, however large the home. For no thread it reads nothing. */
  static RolloutWalk of(Set<String> threads, CodexHome home, Deadline deadline) {
    Map<String, List<Path>> paths = new HashMap<>();
    if (!threads.isEmpty()) {
      forEach(
          home,
          deadline,
          (thread, path) -> {
            if (threads.contains(thread)) {
              addingTo(paths).accept(thread, path);
            }
          });
    }
    return new RolloutWalk(home, paths);
  }

  /** Visits each rollout of a home with its thread's id, and keeps none. */
  static void forEach(CodexHome home, Deadline deadline, BiConsumer<String, Path> visitor) {
    visit(home.sessions(), 0, deadline, visitor);
    visit(home.archivedSessions(), 0, deadline, visitor);
  }

  static BiConsumer<String, Path> addingTo(Map<String, List<Path>> pathsByThread) {
    return (thread, path) ->
        pathsByThread.computeIfAbsent(thread, absent -> new ArrayList<>(1)).add(path);
  }

  Set<String> threads() {
    return pathsByThread.keySet();
  }

  /** Returns a thread's rollouts as they are now: those that the walk saw, and any others named. */
  List<Rollout> rollouts(String thread, Collection<RolloutName> alsoNamed) {
    List<Path> seen = pathsByThread.getOrDefault(thread, List.of());
    Set<RolloutName> names = new HashSet<>(alsoNamed);
    seen.forEach(path -> RolloutName.parse(StoreFiles.name(path)).ifPresent(names::add));
    return Rollout.locate(home, names, seen);
  }

  /**
   * Returns the rollouts that the walk saw of a thread, and looks further only if one has moved.
   */
  List<Rollout> wherever(String thread) {
    List<Path> seen = pathsByThread.getOrDefault(thread, List.of());
    List<Rollout> stillThere =
        seen.stream()
            .flatMap(
                path ->
                    RolloutName.parse(StoreFiles.name(path))
                        .flatMap(name -> Rollout.at(home, name, path))
                        .stream())
            .toList();
    return stillThere.size() == seen.size() ? stillThere : rollouts(thread, List.of());
  }

  /** Returns the rollout that a fork or a revert refers to by this id. */
  Optional<Rollout> history(String historyId) {
    return rollouts(threadOf(historyId), List.of()).stream()
        .filter(rollout -> rollout.name().historyId().equals(historyId))
        .reduce((compressed, plain) -> plain);
  }

  /** A thread's first rollout goes by the thread's own id. */
  private synchronized String threadOf(String historyId) {
    if (pathsByThread.containsKey(historyId)) {
      return historyId;
    }
    if (threadsByRevision == null) {
      threadsByRevision =
          pathsByThread.values().stream()
              .flatMap(List::stream)
              .flatMap(path -> RolloutName.parse(StoreFiles.name(path)).stream())
              .filter(name -> name.revision() != null)
              .collect(toMap(RolloutName::historyId, RolloutName::thread, (one, other) -> one));
    }
    return threadsByRevision.getOrDefault(historyId, historyId);
  }

  private static void visit(
      Path folder, int depth, Deadline deadline, BiConsumer<String, Path> visitor) {
    deadline.check("looking through " + folder);
    List<Path> folders = new ArrayList<>();
    StoreFiles.forEachEntry(folder, entry -> sort(folder, entry, depth, visitor, folders::add));
    folders.forEach(inner -> visit(inner, depth + 1, deadline, visitor));
  }

  /**
   * Hands on a folder's entry as a rollout or as a folder, if it is either. The depth is limited so
   * that a loop of links ends.
   */
  static void sort(
      Path folder,
      Path entry,
      int depth,
      BiConsumer<String, Path> rollouts,
      Consumer<Path> folders) {
    Optional<RolloutName> name = RolloutName.parse(StoreFiles.name(entry));
    if (name.isPresent()) {
      rollouts.accept(name.get().thread(), entry);
    } else if (depth < DEEPEST && Files.isDirectory(entry) && !leadsBack(entry, folder)) {
      folders.accept(entry);
    }
  }

  private static boolean leadsBack(Path entry, Path folder) {
    return Files.isSymbolicLink(entry) && Folders.real(folder).startsWith(Folders.real(entry));
  }
}
