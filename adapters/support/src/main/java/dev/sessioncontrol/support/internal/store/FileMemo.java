package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.host.internal.files.FileStamp;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was read from a file for as long as the file stays the same, so that listing again
 * costs only a look at each. Never use it for a proof. Thread-safe.
 *
 * <p>Its room follows the size of the heap, and it gives way when that runs short. Once it is full
 * it takes in only a few of the new files. Otherwise a scan of more files than fit would push out
 * each one just before it is wanted again.
 *
 * @param <T> what is read, which should be small
 */
public final class FileMemo<T> {
  /** A file takes about a kilobyte here, so this leaves a memo an eighth of the heap. */
  private static final int HEAP_BYTES_FOR_A_FILE = 8 * 1024;

  private static final int MOST_FILES = 250_000;
  private static final int ONE_TAKEN_IN = 32;

  private record Remembered<T>(FileStamp stamp, T value) {}

  private final int room;
  private SoftReference<@Nullable Map<Path, Remembered<T>>> held = new SoftReference<>(null);
  private int turnedAway;

  public FileMemo() {
    this((int) Math.min(MOST_FILES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_A_FILE));
  }

  FileMemo(int room) {
    this.room = room;
  }

  /** Returns what is read from a file, or nothing if it is absent. */
  public Optional<T> get(Path file, Function<Path, T> read) {
    return StoreFiles.stat(file).map(attributes -> get(file, attributes, read));
  }

  /**
   * The attributes must be from before the read, so that a change during it is noticed next time.
   */
  public T get(Path file, BasicFileAttributes attributes, Function<Path, T> read) {
    FileStamp stamp = FileStamp.of(attributes);
    Remembered<T> known = recall(file);
    if (known != null && known.stamp().equals(stamp)) {
      return known.value();
    }
    T value = read.apply(file);
    remember(file, new Remembered<>(stamp, value));
    return value;
  }

  private synchronized @Nullable Remembered<T> recall(Path file) {
    return byFile().get(file);
  }

  private synchronized void remember(Path file, Remembered<T> fresh) {
    Map<Path, Remembered<T>> byFile = byFile();
    if (byFile.size() >= room && !byFile.containsKey(file)) {
      turnedAway = (turnedAway + 1) % ONE_TAKEN_IN;
      if (turnedAway != 0) {
        return;
      }
      byFile.remove(byFile.keySet().iterator().next());
    }
    byFile.put(file, fresh);
  }

  /** Returns the files, from the one that was used longest ago. */
  private Map<Path, Remembered<T>> byFile() {
    Map<Path, Remembered<T>> byFile = held.get();
    if (byFile == null) {
      byFile = new LinkedHashMap<>(16, 0.75f, true);
      held = new SoftReference<>(byFile);
    }
    return byFile;
  }
}
