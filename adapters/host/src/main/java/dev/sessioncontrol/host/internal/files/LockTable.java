package dev.sessioncontrol.host.internal.files;

import dev.sessioncontrol.host.internal.process.ProcessTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** Tells which processes hold a file's locks. */
public final class LockTable {
  private LockTable() {}

  /** Does as {@link ProcessTable#holders}. On any system, nobody holds a file that is not there. */
  public static Optional<Set<Long>> holders(Path file) {
    return ProcessTable.current()
        .holders(file)
        .or(() -> Files.notExists(file) ? Optional.of(Set.of()) : Optional.empty());
  }

  /** Counts the holders other than this process and those that are ours, where that can be told. */
  public static Optional<Long> countOthers(Path file, LongPredicate isOurs) {
    LongPredicate isOwn = pid -> pid == ProcessHandle.current().pid() || isOurs.test(pid);
    return holders(file).map(all -> all.stream().filter(pid -> !isOwn.test(pid)).count());
  }
}
