package dev.sessioncontrol.host.internal.watch;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.threads.Log;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A control's one {@link WatchService}, since a user may have only a few. It is open, and has a
 * thread, for as long as any folder is listened to. Thread-safe.
 */
final class FileEvents {
  /** Is called on the one thread that all folders share. */
  interface Listener {
    void onEvent(Path path, WatchEvent.Kind<?> kind);

    void onOverflow();
  }

  interface Opener {
    WatchService open() throws IOException;
  }

  /** A folder that has two paths has one key, so each listener keeps its own spelling. */
  record Registration(WatchKey key, Path folder, Listener listener) {}

  /** File systems that others write to without this kernel's knowing. */
  private static final Pattern SHARED =
      Pattern.compile(
          "nfs.*|cifs|smb.*|fuse(\\..*)?|9p|v9fs|virtiofs|vboxsf|prl_fs|drvfs|afs|ceph|lustre|gpfs"
              + "|beegfs|gfs2|ocfs2|fakeowner");

  /** The service folds the repeats of an event that come in this time into one. */
  private static final long GATHERING_MILLIS = 20;

  private static final Path LINUX_LIMIT = Path.of("/proc/sys/fs/inotify/max_user_watches");
  private static final int MOST_FOLDERS = 4096;
  private static final int SHARES_OF_THE_LIMIT = 16;

  private final Executor threads;
  private final Opener opener;
  private final Map<Path, Boolean> servedFolders = new ConcurrentHashMap<>();
  private final Map<WatchKey, Set<Registration>> registrations = new HashMap<>();
  private @Nullable WatchService service;

  FileEvents(Executor threads) {
    this(threads, () -> FileSystems.getDefault().newWatchService());
  }

  FileEvents(Executor threads, Opener opener) {
    this.threads = threads;
    this.opener = opener;
  }

  /**
   * Returns whether events tell of all changes in a folder, which need not exist. On macOS the JDK
   * itself polls every file. On Windows a watched folder keeps its harness from moving the one
   * above it.
   */
  boolean serve(Path folder) {
    Path existing = folder;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    return servedFolders.computeIfAbsent(
        existing, path -> Platform.current() == Platform.UNIX && !isShared(path));
  }

  /**
   * Returns how many folders one store may have listened to. The system's limit is shared by all
   * harnesses and all the user's programs, and may be as low as 8,192.
   */
  static int foldersForAStore() {
    return shareOf(LINUX_LIMIT);
  }

  static int shareOf(Path limitFile) {
    // The kernel gives the number only to a first read that has room for all of it.
    try (BufferedReader limit = Files.newBufferedReader(limitFile)) {
      return (int) Math.min(MOST_FOLDERS, Long.parseLong(limit.readLine()) / SHARES_OF_THE_LIMIT);
    } catch (IOException | NumberFormatException unknown) {
      return MOST_FOLDERS;
    }
  }

  private static boolean isShared(Path path) {
    try {
      return isShared(Files.getFileStore(path).type());
    } catch (IOException e) {
      Log.debug("Cannot tell the file system of " + path, e);
      return true;
    }
  }

  static boolean isShared(String fileSystemType) {
    return SHARED.matcher(fileSystemType).matches();
  }

  synchronized Registration register(Path folder, Listener listener) throws IOException {
    try {
      WatchKey key = folder.register(service(), ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
      Registration registration = new Registration(key, folder, listener);
      registrations.computeIfAbsent(key, same -> new HashSet<>()).add(registration);
      return registration;
    } finally {
      closeIfUnused();
    }
  }

  synchronized void cancel(Registration registration) {
    Set<Registration> sharing = registrations.get(registration.key());
    if (sharing != null && sharing.remove(registration) && sharing.isEmpty()) {
      registrations.remove(registration.key());
      registration.key().cancel();
      closeIfUnused();
    }
  }

  private WatchService service() throws IOException {
    if (service == null) {
      WatchService opened = opener.open();
      service = opened;
      threads.execute(() -> dispatch(opened));
    }
    return service;
  }

  private void closeIfUnused() {
    if (service != null && registrations.isEmpty()) {
      Log.closing(service);
      service = null;
    }
  }

  private void dispatch(WatchService from) {
    try {
      while (true) {
        WatchKey key = from.take();
        Thread.sleep(GATHERING_MILLIS);
        Set<WatchKey> signalled = new LinkedHashSet<>();
        for (; key != null; key = from.poll()) {
          signalled.add(key);
        }
        signalled.forEach(this::dispatch);
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      // The last watch or the control was closed.
    }
  }

  private void dispatch(WatchKey key) {
    List<WatchEvent<?>> events = key.pollEvents();
    boolean isGone = !key.reset();
    for (Registration to : registeredFor(key)) {
      Log.calling("A watch", () -> tell(to, events, isGone));
    }
  }

  private synchronized List<Registration> registeredFor(WatchKey key) {
    return List.copyOf(registrations.getOrDefault(key, Set.of()));
  }

  private static void tell(Registration to, List<WatchEvent<?>> events, boolean isGone) {
    for (WatchEvent<?> event : events) {
      if (event.context() instanceof Path name) {
        to.listener().onEvent(to.folder().resolve(name), event.kind());
      } else {
        to.listener().onOverflow();
      }
    }
    if (isGone) {
      to.listener().onEvent(to.folder(), ENTRY_DELETE);
    }
  }
}
