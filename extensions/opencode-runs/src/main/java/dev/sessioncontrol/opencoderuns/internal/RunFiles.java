package dev.sessioncontrol.opencoderuns.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.HeldLock;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The files of the runs and of their servers. A reader needs no lock: a write is one rename. */
record RunFiles(Path root) {
  private static final int LONGEST_SLUG = 60;
  private static final int HASH_DIGITS = 32;

  /** A state file, which is either a branch's own or one that a newer run has replaced. */
  record Entry(Path file, SavedRun saved, boolean replaced) {
    Run run() {
      return saved.run();
    }
  }

  /** The slug is for people. The hash tells apart the branches that have the same slug. */
  static String fileName(String branch) {
    String slug = branch.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "-");
    return slug.substring(0, Math.min(slug.length(), LONGEST_SLUG))
        + "-"
        + Sha256.of(branch).substring(0, HASH_DIGITS);
  }

  Path branchFile(String branch, String extension) {
    return root.resolve("branches").resolve(fileName(branch) + "." + extension);
  }

  Path logFile(Run run) {
    return branchFile(run.branch(), run.session() + ".log");
  }

  /** Returns the logs of all the runs that a branch has had. */
  List<Path> logsOf(String branch) {
    return StoreFiles.entries(root.resolve("branches")).stream()
        .filter(file -> StoreFiles.name(file).startsWith(fileName(branch) + "."))
        .filter(file -> StoreFiles.name(file).endsWith(".log"))
        .toList();
  }

  Path serverFile(int port, String extension) {
    return root.resolve("servers").resolve(port + "." + extension);
  }

  Optional<Entry> read(String branch) {
    return read(branchFile(branch, "json"), false);
  }

  /** Returns every run that can be read, and tells of each branch's file that cannot. */
  List<Entry> readAll(Consumer<SessionControlException> unreadable) {
    List<Entry> entries = new ArrayList<>(readFolder("branches", unreadable));
    // A file is also put there for being unreadable, which was reported at the time.
    entries.addAll(readFolder("replaced", known -> {}));
    return entries;
  }

  /** Returns the server that was started on a port, if its process still runs. */
  Optional<SavedServer> liveServer(int port) {
    return server(port).filter(SavedServer::isAlive);
  }

  /** Returns the server that was last started for a URL, whether or not it still runs. */
  Optional<SavedServer> serverAt(URI url) {
    return server(url.getPort()).filter(server -> server.url().equals(url));
  }

  /** Moves a branch's state file, unread, to where its run can still be found by its id. */
  Optional<Path> setAside(String branch) {
    Path file = branchFile(branch, "json");
    if (!StoreFiles.exists(file)) {
      return Optional.empty();
    }
    Path target = root.resolve("replaced").resolve(UUID.randomUUID() + ".json");
    try {
      StateFiles.createFolderOf(target);
      StateFiles.move(file, target);
      return Optional.of(target);
    } catch (IOException e) {
      throw unwritable(target, e);
    }
  }

  /** Makes a run its branch's. Call it under the branch's lock. */
  void save(SavedRun saved) {
    write(branchFile(saved.run().branch(), "json"), saved.toJson());
  }

  /** Replaces a state file in one step. Call it under the file's lock. */
  void write(Path file, JsonMap state) {
    try {
      String json = JsonValues.write(new JsonValues.LeastEscaped(state));
      StateFiles.replace(file, (json + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  <T> T locked(Path lockFile, Deadline deadline, Supplier<T> work) {
    String doing = "waiting for another caller to release " + lockFile;
    try {
      HeldLock held =
          HeldLock.acquire(
              root.resolve("threads.lock"), lockFile, StateFiles::createIfAbsent, doing, deadline);
      try (held) {
        return work.get();
      }
    } catch (IOException e) {
      throw unwritable(lockFile, e);
    }
  }

  private Optional<SavedServer> server(int port) {
    return Members.read(serverFile(port, "json")).map(SavedServer::of);
  }

  private List<Entry> readFolder(String name, Consumer<SessionControlException> unreadable) {
    boolean replaced = name.equals("replaced");
    return StoreFiles.entries(root.resolve(name)).stream()
        .filter(file -> StoreFiles.name(file).matches("[^.].*\\.json"))
        .flatMap(file -> RunFailures.orReport(() -> read(file, replaced), unreadable).stream())
        .toList();
  }

  private Optional<Entry> read(Path file, boolean replaced) {
    Optional<SavedRun> saved = Members.read(file).map(SavedRun::of);
    if (saved.isPresent()
        && !replaced
        && !file.equals(branchFile(saved.get().run().branch(), "json"))) {
      throw StoreErrors.unreadable(
          file, "it holds the run of a branch that it is not named after", null);
    }
    return saved.map(run -> new Entry(file, run, replaced));
  }

  private static SessionControlException unwritable(Path file, IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? SessionControlException.of(Reason.CANCELLED, "Interrupted while writing " + file + ".")
        : Checks.failure(
            Reason.STORE_UNREADABLE,
            "Cannot write " + file + ": " + FileErrors.why(cause) + ".",
            cause);
  }
}
