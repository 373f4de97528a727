package dev.sessioncontrol.host.internal.process;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Starts the child processes of one harness, and ends those that are left when it is closed. */
public final class ChildProcesses implements AutoCloseable {
  /** How a command ended by itself. */
  public record Exit(int code, String stdout, String stderr) {
    /**
     * Returns whether a signal or a crash ended it, perhaps after it had done its work. On Windows
     * the code of a crash, such as 0xC0000005, is negative.
     */
    public boolean wasKilled() {
      return code > 128 || code < 0;
    }

    /** Returns what a door said, for a program that gives a refusal's reason on standard error. */
    public Receipt toReceipt(String program, boolean isOk) {
      String said = program + " exited with " + code + ": " + Text.excerpt(stderr);
      return isOk ? Receipt.ok() : Receipt.refused(Reason.DOOR_FAILED, said);
    }
  }

  private final Set<ChildProcess> running = new HashSet<>();
  private final Duration longestWrite;
  private boolean closed;

  public ChildProcesses() {
    this(ChildProcess.LONGEST_WRITE);
  }

  /** Sets how long a child that is halfway through a write is waited for. */
  public ChildProcesses(Duration longestWrite) {
    this.longestWrite = longestWrite;
  }

  /**
   * Starts a command, in a process group of its own.
   *
   * @param mustBeSpared asked before the child is ended; true leaves it to end by itself
   * @throws SessionControlException if it did not start
   */
  public ChildProcess start(Command command, BooleanSupplier mustBeSpared) {
    return start(command, List.of(), mustBeSpared);
  }

  /**
   * Starts a server that reads no input, and so would not notice by itself that this JVM is gone.
   */
  public ChildProcess startServer(Command command) {
    return start(command, ProcessGroups.endingWithThisJvm(), () -> false);
  }

  private synchronized ChildProcess start(
      Command command, List<String> wrapper, BooleanSupplier mustBeSpared) {
    if (closed) {
      throw Checks.closedMeanwhile();
    }
    running.removeIf(child -> !child.isAlive());
    List<String> words =
        Stream.concat(ProcessGroups.launcher().stream(), wrapper.stream()).toList();
    ChildProcess child =
        new ChildProcess(command.start(words, builder -> builder), mustBeSpared, longestWrite);
    running.add(child);
    return child;
  }

  /**
   * Runs a command that changes nothing to its end, with standard input closed.
   *
   * @throws SessionControlException if it did not start, or did not end in time
   */
  public Exit run(Command command, Deadline deadline) {
    deadline.check(waitingFor(command));
    return awaitExit(start(command, () -> false), new byte[0], command, deadline);
  }

  /**
   * Runs a command to its end on some input, and returns the whole of its output.
   *
   * @throws SessionControlException also if the output is over {@code longestOutput} bytes
   */
  public Exit run(Command command, byte[] input, int longestOutput, Deadline deadline) {
    deadline.check(waitingFor(command));
    ChildProcess child = start(command, () -> false);
    Capture stdout = new Capture(child.stdout(), longestOutput);
    feed(child, input);
    int code = awaitEnd(child, command, deadline);
    return new Exit(
        code, stdout.wholeText(waitingFor(command), deadline), child.stderr().finalText());
  }

  /** Does as the other {@code change}, for a program that never has to be spared. */
  public Receipt change(
      Command command,
      Function<Exit, Receipt> meaning,
      BooleanSupplier halfway,
      Deadline deadline) {
    return change(command, meaning, halfway, () -> false, deadline);
  }

  /**
   * Runs a command that changes something, and says how far it got.
   *
   * @param meaning reads the exit of one that has ended
   * @param halfway see {@link ChildProcess#settle}
   * @param mustBeSpared see {@link #start}
   */
  public Receipt change(
      Command command,
      Function<Exit, Receipt> meaning,
      BooleanSupplier halfway,
      BooleanSupplier mustBeSpared,
      Deadline deadline) {
    return change(command, new byte[0], meaning, halfway, mustBeSpared, deadline);
  }

  /** Does the same for a command that reads its request from standard input. */
  public Receipt change(
      Command command,
      byte[] input,
      Function<Exit, Receipt> meaning,
      BooleanSupplier halfway,
      Deadline deadline) {
    return change(command, input, meaning, halfway, () -> false, deadline);
  }

  private Receipt change(
      Command command,
      byte[] input,
      Function<Exit, Receipt> meaning,
      BooleanSupplier halfway,
      BooleanSupplier mustBeSpared,
      Deadline deadline) {
    ChildProcess child;
    try {
      deadline.check(waitingFor(command));
      child = start(command, mustBeSpared);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
    child.expectAnswer(() -> false, halfway);
    Exit exit;
    try {
      exit = awaitExit(child, input, command, deadline);
    } catch (SessionControlException e) {
      return Receipt.lost(child.isAlive() ? ChildProcess.leftToFinish(e) : e);
    }
    Receipt receipt = meaning.apply(exit);
    // A refusal would say that whatever has changed was somebody else's doing.
    return exit.wasKilled() ? Receipt.lost(receipt.reason(), receipt.message()) : receipt;
  }

  /**
   * Writes on a thread of its own, so that a child which reads nothing cannot hold up the caller.
   */
  private static void feed(ChildProcess child, byte[] input) {
    if (input.length == 0) {
      child.closeStdin();
      return;
    }
    DaemonThreads.start(
        "input",
        () -> {
          child.write(input);
          child.closeStdin();
        });
  }

  private static Exit awaitExit(
      ChildProcess child, byte[] input, Command command, Deadline deadline) {
    feed(child, input);
    Capture stdout = child.captureStdout();
    int code = awaitEnd(child, command, deadline);
    return new Exit(code, stdout.finalText(), child.stderr().finalText());
  }

  private static int awaitEnd(ChildProcess child, Command command, Deadline deadline) {
    try {
      while (!child.exitsUnlessInterrupted(deadline.remaining())) {
        deadline.check(waitingFor(command));
      }
    } catch (SessionControlException e) {
      if (!child.stop() || child.wasStopped()) {
        throw e;
      }
    }
    child.settle();
    if (child.wasStopped()) {
      throw Checks.closedMeanwhile();
    }
    return child.exitCode();
  }

  private static String waitingFor(Command command) {
    return "waiting for " + command.program().word();
  }

  /** Returns the ids of the running children and of their descendants. */
  public synchronized Set<Long> pids() {
    return running.stream().flatMap(ChildProcess::family).map(ProcessHandle::pid).collect(toSet());
  }

  @Override
  public void close() {
    List<ChildProcess> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(running);
      running.clear();
    }
    left.forEach(ChildProcess::stop);
  }
}
