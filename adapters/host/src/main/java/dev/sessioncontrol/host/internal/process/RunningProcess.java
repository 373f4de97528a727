package dev.sessioncontrol.host.internal.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process of this machine, ours or another's, as the JDK and {@code /proc} show it. */
public record RunningProcess(ProcessHandle handle) {
  private static final Path PROC = Path.of("/proc");

  /** The system knows a process's start only roughly. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  // The fields of /proc/PID/stat, counted from the one after the name.
  private static final int STATE = 0;
  private static final int GROUP = 2;
  private static final int START_TICKS = 19;

  public static RunningProcess current() {
    return new RunningProcess(ProcessHandle.current());
  }

  /** Returns the process with this id. One that has ended and is not yet reaped does not count. */
  public static Optional<RunningProcess> of(long pid) {
    // The JDK would cut a larger number down to some other process's.
    return pid < 1 || pid > Integer.MAX_VALUE
        ? Optional.empty()
        : ProcessHandle.of(pid)
            .map(RunningProcess::new)
            .filter(process -> !process.status(STATE).orElse("").matches("[ZX]"));
  }

  /**
   * Returns whether a process that a harness noted by its id is still there. One that started after
   * the note was made has only inherited the id.
   */
  public static boolean stillRuns(long pid, @Nullable Instant noted) {
    return of(pid)
        .map(process -> process.info().startInstant().orElse(Instant.MIN))
        .filter(started -> noted == null || started.isBefore(noted.plus(SLACK)))
        .isPresent();
  }

  public static Stream<RunningProcess> all() {
    return ProcessHandle.allProcesses().map(RunningProcess::new);
  }

  public long pid() {
    return handle.pid();
  }

  public Optional<RunningProcess> parent() {
    return handle.parent().map(RunningProcess::new);
  }

  public Stream<RunningProcess> descendants() {
    return handle.descendants().map(RunningProcess::new);
  }

  /** Returns its program, arguments, user and time of start, as far as the system tells. */
  public ProcessHandle.Info info() {
    return handle.info();
  }

  /** Returns its short name, which a program may choose for itself. Only Linux tells. */
  public Optional<String> name() {
    return read(entry("comm")).map(String::strip);
  }

  /** Returns its working folder. Only Linux tells. */
  public Optional<String> folder() {
    return link("cwd");
  }

  /** Returns the name of the namespace in which its id counts. Only Linux has one. */
  public Optional<String> pidNamespace() {
    return link("ns/pid");
  }

  /** Returns the id of its process group. Only Linux tells. */
  public Optional<String> group() {
    return status(GROUP);
  }

  /** Returns its start in ticks since the boot, which hold when the clock is set. Linux only. */
  public Optional<String> startTicks() {
    return status(START_TICKS);
  }

  /** Returns text that tells it from every other process that has had, or will have, its id. */
  Optional<String> startMark() {
    Optional<String> boot = read(PROC.resolve("sys/kernel/random/boot_id"));
    return boot.isPresent()
        ? startTicks().map(ticks -> boot.get().strip() + "/" + ticks)
        : info().startInstant().map(Instant::toString);
  }

  private Optional<String> status(int field) {
    return read(entry("stat"))
        .map(stat -> stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1))
        .filter(fields -> fields.length > field)
        .map(fields -> fields[field]);
  }

  private Optional<String> link(String name) {
    try {
      return Optional.of(Files.readSymbolicLink(entry(name)).toString());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** A {@code /proc} that was mounted for another namespace knows this process only as "self". */
  private Path entry(String name) {
    return PROC.resolve(handle.equals(ProcessHandle.current()) ? "self" : Long.toString(pid()))
        .resolve(name);
  }

  /** Uses a stream, because a channel fails on an interrupt, and the process would look gone. */
  private static Optional<String> read(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Optional.of(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
