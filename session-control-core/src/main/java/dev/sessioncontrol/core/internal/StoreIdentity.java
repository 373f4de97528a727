package dev.sessioncontrol.core.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Which files and folders a store was made of before a door opened. A conversation is missing from
 * a store that was moved away or started afresh too, and that must not pass for a delete.
 */
final class StoreIdentity {
  private final Map<Path, BasicFileAttributes> parts = new LinkedHashMap<>();

  StoreIdentity(List<Path> paths) {
    paths.forEach(path -> look(path).ifPresent(seen -> parts.put(path, seen)));
  }

  /** Returns what has become of the first part that is no longer the one it was. */
  Optional<String> loss() {
    for (Map.Entry<Path, BasicFileAttributes> part : parts.entrySet()) {
      Optional<BasicFileAttributes> now = look(part.getKey());
      if (now.isEmpty()) {
        return Optional.of(part.getKey() + " is gone");
      }
      if (!isSame(part.getKey(), part.getValue(), now.get())) {
        return Optional.of(part.getKey() + " has been replaced");
      }
    }
    return Optional.empty();
  }

  /**
   * A new file often gets the key of one that was just removed, so the time of creation counts too.
   * A system that keeps no such time reports that of the last change in its place.
   */
  private static boolean isSame(Path path, BasicFileAttributes was, BasicFileAttributes now) {
    return Objects.equals(was.fileKey(), now.fileKey())
        && (was.creationTime().equals(now.creationTime())
            || !(knowsBirth(was) || knowsBirth(now))
            || isOnOverlay(path));
  }

  /** A container's file system copies a file of its image at the first write, with a new birth. */
  private static boolean isOnOverlay(Path path) {
    try {
      return Files.getFileStore(path).type().contains("overlay");
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean knowsBirth(BasicFileAttributes file) {
    return !file.creationTime().equals(file.lastModifiedTime());
  }

  private static Optional<BasicFileAttributes> look(Path path) {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
