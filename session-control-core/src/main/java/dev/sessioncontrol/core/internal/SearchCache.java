package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A folder with one small file for each conversation, which lets a search pass over those that
 * cannot hold its phrase. A file is replaced in one step and has a checksum, so processes share the
 * folder with no lock. Whatever goes wrong here only makes a search slower. Thread-safe.
 */
final class SearchCache {
  /** The names of entries, and of the drafts that a killed process leaves. */
  private static final Pattern OWN_NAME = Pattern.compile("[0-9a-f]{64}|\\.[0-9a-f-]{36}");

  private static final Duration BETWEEN_TIDYINGS = Duration.ofMinutes(1);

  private final Path folder;
  private final Map<SessionRef, CacheEntry> held = new ConcurrentHashMap<>();
  private final AtomicLong room =
      new AtomicLong(Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16));
  private final AtomicLong drops = new AtomicLong();
  private final Map<HarnessId, Deadline> tidyUntil = new ConcurrentHashMap<>();

  SearchCache(Path folder) {
    this.folder = folder.resolve("search-" + CacheEntry.VERSION);
  }

  Optional<CacheEntry> get(SessionRef ref, String stamp, Phrase phrase) {
    CacheEntry known = held.get(ref);
    if (known != null && known.serves(stamp, phrase)) {
      return Optional.of(known);
    }
    Path file = fileOf(ref);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      Optional<CacheEntry> read =
          CacheEntry.decode(in.readNBytes(CacheEntry.LARGEST), stamp)
              .filter(entry -> entry.serves(stamp, phrase));
      read.ifPresent(entry -> hold(ref, entry));
      return read;
    } catch (IOException e) {
      Log.debug("Cannot read " + file, e);
      return Optional.empty();
    }
  }

  /** Returns whether the entry could be written. */
  boolean put(SessionRef ref, CacheEntry entry) {
    hold(ref, entry);
    Path file = fileOf(ref);
    try {
      StateFiles.replaceUnsynced(file, out -> out.write(entry.encode()));
      return true;
    } catch (IOException e) {
      Log.debug("Cannot write " + file, e);
      return false;
    }
  }

  /** Forgets a conversation. Its entry holds no text, but could confirm a guess at some. */
  void drop(SessionRef ref) {
    drops.incrementAndGet();
    release(ref);
    delete(fileOf(ref));
  }

  /**
   * Returns how often {@link #drop} was called, which tells a search that what it has just read may
   * be gone.
   */
  long drops() {
    return drops.get();
  }

  /**
   * Drops the entries of a harness's conversations that went some other way than through this
   * control.
   *
   * @param seen those that are known to be there
   * @param everything lists them all, or gives nothing if it cannot. It is asked only if there are
   *     other entries, and at most once a minute
   */
  void tidy(
      HarnessId harness,
      Collection<SessionRef> seen,
      Supplier<Optional<List<SessionRef>>> everything) {
    Deadline pause = tidyUntil.get(harness);
    if (pause != null && !pause.expired()) {
      return;
    }
    Path own = folder.resolve(harness.value());
    String[] files = requireNonNullElse(own.toFile().list(), new String[0]);
    if (files.length == seen.stream().filter(held::containsKey).count()) {
      return;
    }
    Set<String> names = new HashSet<>(Arrays.asList(files));
    seen.forEach(ref -> names.remove(nameOf(ref)));
    names.removeIf(name -> !OWN_NAME.matcher(name).matches());
    if (!names.isEmpty()) {
      tidyUntil.put(harness, Deadline.after(BETWEEN_TIDYINGS));
      everything
          .get()
          .map(Set::copyOf)
          .ifPresent(
              there -> {
                there.forEach(ref -> names.remove(nameOf(ref)));
                names.forEach(name -> delete(own.resolve(name)));
                held.keySet().stream()
                    .filter(ref -> ref.harness().equals(harness) && !there.contains(ref))
                    .forEach(this::release);
              });
    }
  }

  /**
   * Once the room is used up, the rest is read from the disk each time. Evicting would have every
   * search read it all.
   */
  private void hold(SessionRef ref, CacheEntry entry) {
    release(ref);
    if (room.get() >= entry.size() && held.putIfAbsent(ref, entry) == null) {
      room.addAndGet(-entry.size());
    }
  }

  private void release(SessionRef ref) {
    CacheEntry was = held.remove(ref);
    if (was != null) {
      room.addAndGet(was.size());
    }
  }

  private Path fileOf(SessionRef ref) {
    return folder.resolve(ref.harness().value()).resolve(nameOf(ref));
  }

  private static String nameOf(SessionRef ref) {
    return Sha256.of(ref.profile().orElse("") + "\0" + ref.id());
  }

  private static void delete(Path file) {
    try {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      Log.warn("Cannot remove " + file + " from the search cache", e);
    }
  }
}
