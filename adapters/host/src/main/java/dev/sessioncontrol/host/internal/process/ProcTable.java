package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The processes as Linux shows them in {@code /proc}. */
final class ProcTable implements ProcessTable {
  private static final Path PROC = Path.of("/proc");
  private static final Pattern HELD =
      Pattern.compile("^\\d+: \\w+ +\\w+ +\\w+ +(-?\\d+) \\p{XDigit}+:\\p{XDigit}+:(\\d+) ");

  // The fields of /proc/PID/stat, counted from the one after the name.
  private static final int STATE = 0;
  private static final int GROUP = 2;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  static boolean isMounted() {
    return !Platform.isWindows() && Files.exists(PROC.resolve("self/stat"));
  }

  @Override
  public boolean isZombie(long pid) {
    return read(entry(pid, "stat")).filter(ProcTable::showsAZombie).isPresent();
  }

  /** The state is that of its first thread. Until the last has ended too, it holds its locks. */
  static boolean showsAZombie(String stat) {
    return field(stat, STATE).orElse("").matches("[ZX]")
        && field(stat, THREADS).orElse("").matches("[01]");
  }

  @Override
  public Optional<String> name(long pid) {
    return read(entry(pid, "comm")).map(String::strip);
  }

  @Override
  public Optional<String> folder(long pid) {
    return link(pid, "cwd");
  }

  @Override
  public Optional<String> group(long pid) {
    return status(pid, GROUP);
  }

  @Override
  public Optional<Set<Long>> holders(Path file) {
    try {
      // Only the inode is compared, since overlay and btrfs mounts report another device there.
      String inode = Long.toUnsignedString((Long) Files.getAttribute(file, "unix:ino"));
      return read(PROC.resolve("locks")).map(locks -> holders(inode, locks.lines().toList()));
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }

  static Set<Long> holders(String inode, List<String> locks) {
    return locks.stream()
        .map(HELD::matcher)
        .filter(lock -> lock.find() && lock.group(2).equals(inode))
        .map(lock -> Long.parseLong(lock.group(1)))
        .collect(toSet());
  }

  @Override
  public Optional<String> pidNamespace(long pid) {
    return link(pid, "ns/pid");
  }

  @Override
  public Optional<String> startTicks(long pid) {
    return status(pid, START_TICKS);
  }

  @Override
  public Optional<String> bootId() {
    return read(PROC.resolve("sys/kernel/random/boot_id")).map(String::strip);
  }

  private static Optional<String> status(long pid, int field) {
    return read(entry(pid, "stat")).flatMap(stat -> field(stat, field));
  }

  private static Optional<String> field(String stat, int field) {
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
    return fields.length > field ? Optional.of(fields[field]) : Optional.empty();
  }

  private static Optional<String> link(long pid, String name) {
    try {
      return Optional.of(Files.readSymbolicLink(entry(pid, name)).toString());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** A {@code /proc} that was mounted for another namespace knows this process only as "self". */
  private static Path entry(long pid, String name) {
    return PROC.resolve(pid == ProcessHandle.current().pid() ? "self" : Long.toString(pid))
        .resolve(name);
  }

  /** Uses a stream, because a channel fails on an interrupt, and the process would look gone. */
  private static Optional<String> read(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Optional.of(new String(in.readAllBytes(), ISO_8859_1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
