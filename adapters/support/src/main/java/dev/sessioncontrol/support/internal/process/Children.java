package dev.sessioncontrol.support.internal.process;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Starts the child processes of one harness, and ends those that are left when it is closed. */
public final class Children implements AutoCloseable {
  /** How a command ended by itself. */
  public record Exit(int code, String stdout, String stderr) {
    /** Returns whether a signal ended it, perhaps after it had done its work. */
    public boolean wasKilled() {
      return code > 128;
    }
  }

  private final Set<Child> running = new HashSet<>();
  private final Duration longestWrite;
  private boolean closed;

  public Children() {
    this(Child.LONGEST_WRITE);
  }

  Children(Duration longestWrite) {
    this.longestWrite = longestWrite;
  }

  /**
   * Starts a command, in a process group of its own.
   *
   * @param mustBeSpared asked before the child is ended; true leaves it to end by itself
   * @throws SessionControlException if it did not start
   */
  public Child start(Command command, BooleanSupplier mustBeSpared) {
    return start(command, List.of(), mustBeSpared);
  }

  /**
   * Starts a server that reads no input, and so would not notice by itself that this JVM is gone.
   */
  public Child startServer(Command command) {
    return start(command, ProcessGroups.endingWithThisJvm(), () -> false);
  }

  private synchronized Child start(
      Command command, List<String> wrapper, BooleanSupplier mustBeSpared) {
    if (closed) {
      throw closedMeanwhile();
    }
    running.removeIf(child -> !child.isAlive());
    try {
      ProcessBuilder builder = command.toProcessBuilder();
      builder.command(
          Stream.of(ProcessGroups.launcher(), wrapper, builder.command())
              .flatMap(List::stream)
              .toList());
      Child child = new Child(builder.start(), mustBeSpared, longestWrite);
      running.add(child);
      return child;
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.DOOR_FAILED,
              Text.excerpt(
                      "Cannot start "
                          + command.program().path()
                          + " in "
                          + command.folder()
                          + ": "
                          + requireNonNullElse(e.getCause(), e).getMessage())
                  + ".")
          .cause(e)
          .build();
    } catch (IllegalArgumentException e) {
      // The JDK's message would quote the variable's value.
      throw Checks.badArgument(
          "The environment has a variable that cannot be passed to a process."
              + (File.separatorChar == '\\' ? " Or this JVM refuses quotes in arguments." : ""));
    }
  }

  /**
   * Runs a command that changes nothing to its end, with standard input closed.
   *
   * @throws SessionControlException if it did not start, or did not end in time
   */
  public Exit run(Command command, Deadline deadline) {
    deadline.check(waitingFor(command));
    return awaitExit(start(command, () -> false), command, deadline);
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
   * @param halfway see {@link Child#settle}
   * @param mustBeSpared see {@link #start}
   */
  public Receipt change(
      Command command,
      Function<Exit, Receipt> meaning,
      BooleanSupplier halfway,
      BooleanSupplier mustBeSpared,
      Deadline deadline) {
    Child child;
    try {
      deadline.check(waitingFor(command));
      child = start(command, mustBeSpared);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
    child.expectAnswer(() -> false, halfway);
    Exit exit;
    try {
      exit = awaitExit(child, command, deadline);
    } catch (SessionControlException e) {
      return Receipt.lost(
          e.reason(), e.getMessage() + (child.isAlive() ? " " + Child.LEFT_TO_FINISH : ""));
    }
    Receipt receipt = meaning.apply(exit);
    // A refusal would say that whatever has changed was somebody else's doing.
    return exit.wasKilled() ? Receipt.lost(receipt.reason(), receipt.message()) : receipt;
  }

  private static Exit awaitExit(Child child, Command command, Deadline deadline) {
    child.closeStdin();
    Capture stdout = child.captureStdout();
    try {
      while (!endsWithin(child, deadline)) {
        deadline.check(waitingFor(command));
      }
    } catch (SessionControlException e) {
      if (!child.stop() || child.wasStopped()) {
        throw e;
      }
    }
    child.settle();
    if (child.wasStopped()) {
      throw closedMeanwhile();
    }
    return new Exit(child.process().exitValue(), stdout.finalText(), child.stderr().finalText());
  }

  private static String waitingFor(Command command) {
    return "waiting for " + command.program().word();
  }

  /** Returns what a program says to {@code --version}, asked as {@link #describe} does. */
  public Optional<Version> version(
      HarnessContext context, Program program, List<String> homeVariables, Deadline deadline) {
    return Version.find(describe(context, program, "--version", homeVariables, deadline));
  }

  /**
   * Asks a program about itself, as with {@code --version}. Even that makes some write to their
   * home, so the named variables are pointed at a scratch folder.
   */
  public String describe(
      HarnessContext context,
      Program program,
      String flag,
      List<String> homeVariables,
      Deadline deadline) {
    try (ScratchHome home = ScratchHome.create()) {
      Path scratch = home.folder();
      Map<String, String> environment = new HashMap<>(context.environment());
      homeVariables.forEach(variable -> environment.put(variable, scratch.toString()));
      Exit exit = run(new Command(program, List.of(flag), environment, scratch), deadline);
      if (exit.code() != 0) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            "`"
                + program.word()
                + " "
                + flag
                + "` exited with "
                + exit.code()
                + ", so its installation needs mending: "
                + Text.excerpt(exit.stderr()));
      }
      return exit.stdout();
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.DOOR_FAILED, "No temporary folder could be made: " + StoreErrors.why(e) + ".")
          .cause(e)
          .build();
    }
  }

  /** Returns the ids of the running children and of their descendants. */
  public synchronized Set<Long> pids() {
    return running.stream().flatMap(Child::family).map(ProcessHandle::pid).collect(toSet());
  }

  @Override
  public void close() {
    List<Child> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(running);
      running.clear();
    }
    left.forEach(Child::stop);
  }

  private static boolean endsWithin(Child child, Deadline deadline) {
    try {
      return child.process().waitFor(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static SessionControlException closedMeanwhile() {
    return SessionControlException.of(Reason.CANCELLED, "The SessionControl was closed.");
  }
}
