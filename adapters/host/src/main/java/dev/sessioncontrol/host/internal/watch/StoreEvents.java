package dev.sessioncontrol.host.internal.watch;

import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.files.FileStamp;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Folders;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Listens to each folder on the way to a store's files, from the root down, and says what their
 * events mean. So a store is followed as it appears, grows, goes or is replaced. Thread-safe.
 */
final class StoreEvents implements FileEvents.Listener, AutoCloseable {
  private record Folder(Path path, FileTime modified) {}

  private final FileEvents events;
  private final Backlog changes;
  private final int mostFolders;
  private final Map<Path, FileStamp> databases = new ConcurrentHashMap<>();
  private final Set<Path> linkTargets = ConcurrentHashMap.newKeySet();
  private final Map<Path, FileEvents.Registration> folders = new HashMap<>();
  private volatile WatchedStore store = WatchedStore.polled();
  private volatile boolean hasAllFolders = true;
  private boolean closed;

  StoreEvents(FileEvents events, Backlog changes, int mostFolders) {
    this.events = events;
    this.changes = changes;
    this.mostFolders = mostFolders;
  }

  /**
   * Returns one that has yet to listen. Until then it has this one's store, since a look-up must
   * know meanwhile which conversations are listed.
   */
  StoreEvents successor() {
    StoreEvents next = new StoreEvents(events, changes, mostFolders);
    next.store = store;
    return next;
  }

  /** Begins to listen, once. Whatever changes after this has returned is told. */
  void listenTo(WatchedStore watched) {
    store = watched;
    if (watched.places().stream().allMatch(place -> events.serve(place.base()))) {
      watched.places().stream()
          .map(place -> place.base().getRoot())
          .distinct()
          .forEach(root -> descend(root, false));
    }
  }

  WatchedStore store() {
    return store;
  }

  synchronized Coverage coverage() {
    if (folders.isEmpty()) {
      return Coverage.NONE;
    }
    return hasAllFolders ? Coverage.ALL : Coverage.MOST;
  }

  @Override
  public void onEvent(Path path, WatchEvent.Kind<?> kind) {
    onFile(path);
    if (kind != ENTRY_MODIFY && linkTargets.stream().anyMatch(target -> target.startsWith(path))) {
      changes.lost();
    }
    if (kind != ENTRY_MODIFY && leadsToFiles(path)) {
      // By now it may be another folder than the event was of, so it is looked at in any case.
      boolean wasThere = forget(path);
      if (!mention(path) && wasThere) {
        changes.anywhere();
      }
      if (folderAt(path).isPresent()) {
        descend(path, true);
      }
    }
  }

  @Override
  public void onOverflow() {
    changes.lost();
  }

  @Override
  public synchronized void close() {
    closed = true;
    folders.values().forEach(events::cancel);
    folders.clear();
  }

  private void onFile(Path path) {
    for (Place place : store.places()) {
      if (place.has(path)) {
        if (!place.isDatabase()) {
          place.mentionOf(path).ifPresentOrElse(changes::inConversation, changes::anywhere);
        } else if (noteDatabase(path)) {
          changes.inDatabase();
        }
      }
    }
  }

  private boolean mention(Path folder) {
    List<Mention> mentions =
        store.places().stream()
            .filter(place -> place.isBelow(folder))
            .flatMap(place -> place.mentionOf(folder).stream())
            .toList();
    mentions.forEach(changes::inConversation);
    return !mentions.isEmpty();
  }

  /**
   * Returns whether a database's file has changed. Reading one also makes events, since SQLite
   * creates an empty log and sets its owner, and a watch must not wake itself.
   */
  private boolean noteDatabase(Path path) {
    FileStamp now =
        attributes(path).filter(file -> file.size() > 0).map(FileStamp::of).orElse(null);
    return !Objects.equals(now, now == null ? databases.remove(path) : databases.put(path, now));
  }

  private boolean leadsToFiles(Path folder) {
    return store.places().stream().anyMatch(place -> place.isBelow(folder));
  }

  /**
   * Listens to a folder and those below it. Of too many it takes the highest, and among those the
   * ones that changed last.
   *
   * @param isNew whether to tell of the files, which made no event while nobody listened
   */
  private void descend(Path top, boolean isNew) {
    Queue<Folder> waiting =
        new PriorityQueue<>(
            Comparator.comparingInt((Folder folder) -> folder.path().getNameCount())
                .thenComparing(Folder::modified, Comparator.reverseOrder()));
    waiting.add(new Folder(top, FileTime.fromMillis(0)));
    for (int room = mostFolders; room > 0 && !waiting.isEmpty(); room--) {
      Path folder = waiting.remove().path();
      if (!register(folder)) {
        return;
      }
      for (Path entry : entries(folder, isNew)) {
        if (isNew) {
          onFile(entry);
        } else if (store.places().stream()
            .anyMatch(place -> place.isDatabase() && place.has(entry))) {
          noteDatabase(entry);
        }
        if (leadsToFiles(entry)) {
          folderAt(entry).ifPresent(waiting::add);
        }
      }
    }
    if (!waiting.isEmpty()) {
      hasAllFolders = false;
    }
    if (isNew && (!waiting.isEmpty() || size() > mostFolders + mostFolders / 4)) {
      changes.lost();
    }
  }

  /** What a link leads to can come and go with no event at the link, so it is listened for too. */
  private Optional<Folder> folderAt(Path path) {
    if (Files.isSymbolicLink(path)) {
      try {
        Path target = Folders.real(path.resolveSibling(Files.readSymbolicLink(path)));
        linkTargets.add(target);
        Path above = requireNonNull(target.getRoot());
        for (Path name : target) {
          if (!Files.isDirectory(above) || !register(above)) {
            break;
          }
          above = above.resolve(name);
        }
      } catch (IOException e) {
        Log.debug("Cannot follow " + path, e);
      }
    }
    return attributes(path)
        .filter(BasicFileAttributes::isDirectory)
        .map(found -> new Folder(path, found.lastModifiedTime()));
  }

  /** Returns the entries that may matter. A folder is read only if its entries are not known. */
  private List<Path> entries(Path folder, boolean withFiles) {
    List<Path> entries = new ArrayList<>();
    boolean mustRead = false;
    for (Place place : store.places()) {
      if (place.isBelow(folder)) {
        if (folder.getNameCount() < place.base().getNameCount()) {
          entries.add(folder.resolve(place.base().getName(folder.getNameCount())));
        } else {
          mustRead |= withFiles || place.isDatabase() || place.isFarBelow(folder);
        }
      }
    }
    if (mustRead) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
        stream.forEach(entries::add);
      } catch (IOException | DirectoryIteratorException e) {
        Log.debug("Cannot look for folders to watch in " + folder, e);
      }
    }
    return entries.stream().distinct().toList();
  }

  /** Returns whether to go on. At the system's limit it gives back all that it took. */
  private synchronized boolean register(Path folder) {
    if (closed) {
      return false;
    }
    try {
      FileEvents.Registration registration = events.register(folder, this);
      FileEvents.Registration earlier = folders.put(folder, registration);
      if (earlier != null && !earlier.equals(registration)) {
        events.cancel(earlier);
      }
    } catch (AccessDeniedException e) {
      // A folder above the home may be one that can only be passed through.
      hasAllFolders &= store.places().stream().noneMatch(place -> folder.startsWith(place.base()));
    } catch (NoSuchFileException | NotDirectoryException e) {
      // It has just gone, and the folder above tells when it is back.
    } catch (IOException e) {
      Log.debug("Cannot watch " + folder + ", so its store is polled", e);
      close();
      changes.anywhere();
    }
    return !closed;
  }

  /** Stops listening to a folder and those below it, and returns whether it was listened to. */
  private synchronized boolean forget(Path gone) {
    if (!folders.containsKey(gone)) {
      return false;
    }
    databases.keySet().removeIf(file -> file.startsWith(gone));
    for (FileEvents.Registration registration : List.copyOf(folders.values())) {
      if (registration.folder().startsWith(gone)) {
        folders.remove(registration.folder());
        events.cancel(registration);
      }
    }
    return true;
  }

  private synchronized int size() {
    return folders.size();
  }

  private static Optional<BasicFileAttributes> attributes(Path path) {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (IOException e) {
      // If it is more than absent, the listing says so.
      return Optional.empty();
    }
  }
}
