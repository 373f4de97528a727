package dev.sessioncontrol.support.internal.store;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was read from a file for as long as the file stays the same, so that listing again
 * costs only a look at each. Never use it for a proof. Thread-safe and bounded.
 *
 * @param <T> what is read, which should be small
 */
public final class FileMemo<T> {
  private static final int MOST_FILES = 20_000;

  private record Stamp(long size, FileTime modified, @Nullable Object identity) {}

  private record Remembered<T>(Stamp stamp, T value) {}

  private final Map<Path, Remembered<T>> byFile = new LinkedHashMap<>(16, 0.75f, true);

  /** Returns what is read from a file, or nothing if it is absent. */
  public Optional<T> get(Path file, Function<Path, T> read) {
    return StoreFiles.stat(file).map(attributes -> get(file, attributes, read));
  }

  /**
   * The attributes must be from before the read, so that a change during it is noticed next time.
   */
  public T get(Path file, BasicFileAttributes attributes, Function<Path, T> read) {
    Stamp stamp = new Stamp(attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
    Remembered<T> known;
    synchronized (byFile) {
      known = byFile.get(file);
    }
    if (known != null && known.stamp().equals(stamp)) {
      return known.value();
    }
    T value = read.apply(file);
    synchronized (byFile) {
      byFile.put(file, new Remembered<>(stamp, value));
      if (byFile.size() > MOST_FILES) {
        byFile.remove(byFile.keySet().iterator().next());
      }
    }
    return value;
  }
}
