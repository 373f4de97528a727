package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.PackedLogs;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A transcript file that is there. */
record Rollout(RolloutName name, Path path, boolean archived, long size, Instant modified) {
  boolean isCompressed() {
    return StoreFiles.name(path).endsWith(RolloutName.COMPRESSED);
  }

  Path folder() {
    return Objects.requireNonNull(path.getParent());
  }

  /** What is done with the bytes of a rollout. */
  interface Reading<T> {
    T of(InputStream content) throws IOException;
  }

  /** Reads the content from its start, unpacking it if it is compressed. */
  <T> T read(Reading<T> reading) throws IOException {
    try (InputStream file = StoreFiles.open(path);
        InputStream content = isCompressed() ? Zstd.decompress(file, path) : file) {
      return reading.of(content);
    }
  }

  /** Opens the content for one reading, at any offset. */
  JsonLines lines(Deadline deadline) throws IOException {
    return lines(PackedLogs.keepingNothing(), () -> deadline);
  }

  /**
   * Does the same for a reader that may be followed by others, and has a deadline for each page.
   */
  JsonLines lines(PackedLogs packed, Supplier<Deadline> deadline) throws IOException {
    return isCompressed() ? packed.open(path, deadline) : JsonLines.open(path);
  }

  Trace trace() {
    return Trace.of(
        name.revision() == null ? "rollout" : "rollout " + name.revision(),
        Trace.Place.of(archived),
        archived ? "in archived_sessions" : "in sessions");
  }

  /**
   * Returns those of the named rollouts that are in the home now, oldest first, in any spelling.
   */
  static List<Rollout> locate(
      CodexHome home, Collection<RolloutName> names, Collection<Path> alsoSeenAt) {
    return locate(home, names, alsoSeenAt, path -> true);
  }

  /**
   * Does as {@link #locate} for a listing, where an exception for each absent spelling would be
   * most of the cost. It can miss an unreadable second copy, so it is no proof.
   */
  static List<Rollout> glance(CodexHome home, Collection<RolloutName> names) {
    List<Rollout> seen = locate(home, names, List.of(), path -> path.toFile().exists());
    return seen.isEmpty() ? locate(home, names, List.of()) : seen;
  }

  private static List<Rollout> locate(
      CodexHome home,
      Collection<RolloutName> names,
      Collection<Path> alsoSeenAt,
      Predicate<Path> mayBeThere) {
    List<Rollout> found = new ArrayList<>();
    for (RolloutName name : new TreeSet<>(names)) {
      Set<Path> folders =
          new LinkedHashSet<>(List.of(home.archivedSessions(), name.activeFolder(home)));
      alsoSeenAt.stream().map(Path::getParent).filter(Objects::nonNull).forEach(folders::add);
      // The plain file comes last, as the one that counts where there are both.
      List<String> spellings = List.of(name.plain() + RolloutName.COMPRESSED, name.plain());
      for (Path folder : folders) {
        for (String spelling : spellings) {
          Path path = folder.resolve(spelling);
          if (mayBeThere.test(path)) {
            at(home, name, path).ifPresent(found::add);
          }
        }
      }
    }
    return found;
  }

  /** Returns the rollout that lies at this very path. */
  static Optional<Rollout> at(CodexHome home, RolloutName name, Path path) {
    boolean archived = path.startsWith(home.archivedSessions());
    return StoreFiles.stat(path, LinkOption.NOFOLLOW_LINKS)
        .map(file -> new Rollout(name, path, archived, file.size(), StoreFiles.modified(file)));
  }
}
