package dev.sessioncontrol.hermes.internal;

import static java.util.stream.Collectors.toCollection;

import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that Hermes keeps beside its database, in {@code sessions}. The folder is listed once,
 * when it is first needed. Thread-safe.
 */
final class SessionFiles {
  /** As ids, these would name the gateway's index or a file of another session. */
  private static final Pattern OTHER_FILE = Pattern.compile("sessions|session_.*|request_dump_.*");

  private static final String DUMP_TIME = "_\\d{8}_\\d{6}_\\d{6}";

  private final Path folder;
  private @Nullable NavigableSet<String> names;

  SessionFiles(HermesHome home) {
    this.folder = home.folder().resolve("sessions");
  }

  /** Returns those of a row's files that a delete must remove and that are there now. */
  List<Trace> tracesOf(String id) {
    return namesOf(id)
        .map(name -> Trace.of("file " + name, Trace.Place.ACTIVE, "in " + folder))
        .toList();
  }

  /** Returns the same files as paths. */
  List<Path> of(String id) {
    return namesOf(id).map(folder::resolve).toList();
  }

  private Stream<String> namesOf(String id) {
    String dump = "request_dump_" + id + "_";
    Stream<String> dumps =
        names().subSet(dump, dump + Character.MAX_VALUE).stream()
            .filter(name -> name.endsWith(".json"));
    return Stream.concat(Stream.of(id + ".json", id + ".jsonl"), dumps).filter(this::exists);
  }

  /**
   * Returns the files that can be no other session's, for an id that has no row to vouch for it.
   */
  List<Path> surelyOf(String id) {
    if (OTHER_FILE.matcher(id).matches()) {
      return List.of();
    }
    String quoted = Pattern.quote(id);
    Pattern own =
        Pattern.compile(quoted + "\\.jsonl?|request_dump_" + quoted + DUMP_TIME + "\\.json");
    return namesOf(id)
        .filter(names()::contains)
        .filter(own.asMatchPredicate())
        .map(folder::resolve)
        .toList();
  }

  /** Returns the copy of a transcript that Hermes can be set to write, and never deletes. */
  Optional<Path> snapshotOf(String id) {
    return Optional.of("session_" + id + ".json").filter(this::exists).map(folder::resolve);
  }

  private synchronized NavigableSet<String> names() {
    if (names == null) {
      names =
          StoreFiles.entries(folder).stream()
              .map(StoreFiles::name)
              .collect(toCollection(TreeSet::new));
    }
    return names;
  }

  /** An id that was read from the store may be anything, and then names no file here. */
  private boolean exists(String name) {
    try {
      Path file = folder.resolve(name);
      return folder.equals(file.getParent()) && StoreFiles.exists(file);
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
