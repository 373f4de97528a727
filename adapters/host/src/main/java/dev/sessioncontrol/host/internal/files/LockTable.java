package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** The file locks of every process, as Linux lists them. Other systems have no such list. */
public final class LockTable {
  private static final Pattern HELD =
      Pattern.compile("^\\d+: \\w+ +\\w+ +\\w+ +(-?\\d+) \\p{XDigit}+:\\p{XDigit}+:(\\d+) ");

  private LockTable() {}

  /**
   * Returns the processes that hold a lock on a file, or nothing where that cannot be told. The
   * file is not opened: closing it would drop this process's own locks on it.
   */
  public static Optional<Set<Long>> holders(Path file) {
    try {
      // Only the inode is compared, since overlay and btrfs mounts report another device there.
      String inode = Long.toUnsignedString((Long) Files.getAttribute(file, "unix:ino"));
      return Optional.of(holders(inode, Files.readAllLines(Path.of("/proc/locks"), US_ASCII)));
    } catch (IOException | UnsupportedOperationException e) {
      return Files.notExists(file) ? Optional.of(Set.of()) : Optional.empty();
    }
  }

  /** Counts the holders other than this process and those that are ours, where that can be told. */
  public static Optional<Long> countOthers(Path file, LongPredicate isOurs) {
    LongPredicate isOwn = pid -> pid == ProcessHandle.current().pid() || isOurs.test(pid);
    return holders(file).map(all -> all.stream().filter(pid -> !isOwn.test(pid)).count());
  }

  static Set<Long> holders(String inode, List<String> table) {
    return table.stream()
        .map(HELD::matcher)
        .filter(lock -> lock.find() && lock.group(2).equals(inode))
        .map(lock -> Long.parseLong(lock.group(1)))
        .collect(toSet());
  }
}
