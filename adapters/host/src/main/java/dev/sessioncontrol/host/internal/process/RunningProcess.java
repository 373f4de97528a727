package dev.sessioncontrol.host.internal.process;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process of this machine, ours or another's, as the JDK and a {@link ProcessTable} show it. */
public record RunningProcess(ProcessHandle handle, ProcessTable table) {
  /** The system knows a process's start only roughly. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  public static RunningProcess current() {
    return new RunningProcess(ProcessHandle.current(), ProcessTable.current());
  }

  /** Returns the process with this id. One that has ended and is not yet reaped does not count. */
  public static Optional<RunningProcess> of(long pid) {
    // The JDK would cut a larger number down to some other process's.
    return pid < 1 || pid > Integer.MAX_VALUE
        ? Optional.empty()
        : ProcessHandle.of(pid)
            .filter(RunningProcess::runs)
            .map(handle -> new RunningProcess(handle, ProcessTable.current()));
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

  /** Returns whether a process has yet to end, and so may still write or hold a lock. */
  public static boolean runs(ProcessHandle process) {
    // Asked first to spare a run of ps, and again since one that was just reaped is no zombie.
    return process.isAlive()
        && !ProcessTable.current().isZombie(process.pid())
        && process.isAlive();
  }

  public static Stream<RunningProcess> all() {
    ProcessTable table = ProcessTable.current();
    return ProcessHandle.allProcesses().map(handle -> new RunningProcess(handle, table));
  }

  public long pid() {
    return handle.pid();
  }

  public Optional<RunningProcess> parent() {
    return handle.parent().map(parent -> new RunningProcess(parent, table));
  }

  public Stream<RunningProcess> descendants() {
    return handle.descendants().map(below -> new RunningProcess(below, table));
  }

  /** Returns its program, arguments, user and time of start, as far as the system tells. */
  public ProcessHandle.Info info() {
    return handle.info();
  }

  /** Returns its short name, which a program may choose for itself. */
  public Optional<String> name() {
    return table.name(pid());
  }

  /** Returns its working folder, where the system tells. */
  public Optional<String> folder() {
    return table.folder(pid());
  }

  /** Returns the name of the namespace in which its id counts. Only Linux has one. */
  public Optional<String> pidNamespace() {
    return table.pidNamespace(pid());
  }

  /** Returns the id of its process group, where the system tells. */
  public Optional<String> group() {
    return table.group(pid());
  }

  /** Returns its start in ticks since the boot, which hold when the clock is set. Linux only. */
  public Optional<String> startTicks() {
    return table.startTicks(pid());
  }

  /** Returns text that tells it from every other process that has had, or will have, its id. */
  Optional<String> startMark() {
    Optional<String> boot = table.bootId();
    return boot.isPresent()
        ? startTicks().map(ticks -> boot.get() + "/" + ticks)
        : info().startInstant().map(Instant::toString);
  }
}
