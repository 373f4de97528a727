package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file locks of every process, as Linux lists them. Other systems have no such list. */
public final class LockTable {
  private static final Pattern HELD =
      Pattern.compile("^\\d+: \\w+ +\\w+ +\\w+ +(-?\\d+) \\p{XDigit}+:\\p{XDigit}+:(\\d+) ");

  private final Map<String, Set<Long>> holdersByInode = new HashMap<>();

  LockTable(List<String> lines) {
    for (String line : lines) {
      Matcher lock = HELD.matcher(line);
      if (lock.find()) {
        holdersByInode
            .computeIfAbsent(lock.group(2), inode -> new HashSet<>())
            .add(Long.parseLong(lock.group(1)));
      }
    }
  }

  /**
   * Returns the processes that hold a lock on a file, or nothing where that cannot be told. The
   * file is not opened: closing it would drop this process's own locks on it.
   */
  public static Optional<Set<Long>> holders(Path file) {
    try {
      // Only the inode is compared, since overlay and btrfs mounts report another device there.
      String inode = Long.toUnsignedString((Long) Files.getAttribute(file, "unix:ino"));
      return Optional.of(
          new LockTable(Files.readAllLines(Path.of("/proc/locks"), US_ASCII)).holdersOf(inode));
    } catch (IOException | UnsupportedOperationException e) {
      return Files.notExists(file) ? Optional.of(Set.of()) : Optional.empty();
    }
  }

  /** Counts the holders other than this process and those that are ours, where that can be told. */
  public static Optional<Long> countOthers(Path file, LongPredicate isOurs) {
    LongPredicate isOwn = pid -> pid == ProcessHandle.current().pid() || isOurs.test(pid);
    return holders(file).map(all -> all.stream().filter(pid -> !isOwn.test(pid)).count());
  }

  Set<Long> holdersOf(String inode) {
    return Set.copyOf(holdersByInode.getOrDefault(inode, Set.of()));
  }
}
