package dev.sessioncontrol.support.internal.process;

import static java.util.stream.Collectors.toCollection;

import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running child process, whose standard error is drained. It holds the rule that a change which
 * was sent may finish: see {@link #settle}.
 */
public final class Child {
  /** What to add to the message of a change whose door could not be ended. */
  public static final String LEFT_TO_FINISH =
      "The harness is in the middle of a write, and was left to finish or undo it. Look again in a"
          + " minute.";

  private static final Duration GRACE = Duration.ofSeconds(1);
  static final Duration LONGEST_WRITE = Duration.ofSeconds(12);
  private static final Duration POLL = Duration.ofMillis(10);

  /** A change that the child has been sent. */
  private record Change(BooleanSupplier answered, BooleanSupplier halfway) {}

  private final Process process;
  private final Capture stderr;
  private final BooleanSupplier mustBeSpared;
  private final Duration longestWrite;
  private volatile boolean stopped;
  private volatile boolean leftToFinish;
  private @Nullable Change change;

  Child(Process process, BooleanSupplier mustBeSpared, Duration longestWrite) {
    this.longestWrite = longestWrite;
    this.process = process;
    this.stderr = new Capture(process.getErrorStream());
    this.mustBeSpared = mustBeSpared;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns whether a process is this child, or one that it has started. */
  public boolean includes(long pid) {
    return process.pid() == pid || process.descendants().anyMatch(below -> below.pid() == pid);
  }

  public Capture stderr() {
    return stderr;
  }

  /** Starts to drain standard output. Call it once, for a child that is not spoken to. */
  public Capture captureStdout() {
    return new Capture(process.getInputStream());
  }

  public void closeStdin() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The child has closed its end already.
    }
  }

  /** Waits a while for the child to end by itself, whether or not this thread is interrupted. */
  public boolean awaitExit(Duration time) {
    return awaitExit(process, time);
  }

  static boolean awaitExit(Process process, Duration time) {
    boolean interrupted = Thread.interrupted();
    try {
      return process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return !process.isAlive();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Notes that the child is about to be sent a change. Call {@link #settle} when done waiting. */
  public synchronized void expectAnswer(BooleanSupplier answered, BooleanSupplier halfway) {
    change = new Change(answered, halfway);
  }

  /**
   * Brings a change that has no answer yet to an end, whether or not this thread is interrupted.
   * The child gets a second more. Then it is paused and the store is looked at: it is killed only
   * if it has done none of the work or all of it. One that stays halfway is never ended.
   */
  public synchronized void settle() {
    Change sent = change;
    change = null;
    if (sent == null) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      Deadline patience = Deadline.after(longestWrite);
      while (!answersSoon(sent) && !mustBeSpared.getAsBoolean() && !killUnlessHalfway(sent)) {
        if (patience.expired()) {
          leftToFinish = true;
          return;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns whether {@link #settle} gave up on a child that was halfway, and it still runs. */
  public boolean isLeftToFinish() {
    return leftToFinish && isAlive();
  }

  /** Ends the child and its descendants, unless it must be spared. Returns whether it has ended. */
  public boolean stop() {
    settle();
    if (isAlive() && (leftToFinish || mustBeSpared.getAsBoolean())) {
      return false;
    }
    if (isAlive()) {
      stopped = true;
      // Listed first: once the child is gone, its descendants can no longer be told.
      Set<ProcessHandle> family = family().collect(toCollection(LinkedHashSet::new));
      family.forEach(ProcessHandle::destroy);
      awaitExit(GRACE);
      family.addAll(family().toList());
      family.forEach(ProcessHandle::destroyForcibly);
      awaitExit(GRACE);
    }
    return true;
  }

  private boolean answersSoon(Change sent) {
    Deadline soon = Deadline.after(GRACE);
    while (!sent.answered().getAsBoolean() && !awaitExit(POLL)) {
      if (soon.expired()) {
        return false;
      }
    }
    return true;
  }

  /** Not politely: a child that handles the signal would run on, and could begin the write. */
  private boolean killUnlessHalfway(Change sent) {
    return ProcessGroups.whilePaused(
        process,
        () -> {
          if (sent.halfway().getAsBoolean()) {
            return false;
          }
          stopped = isAlive();
          family().toList().forEach(ProcessHandle::destroyForcibly);
          awaitExit(GRACE);
          return true;
        });
  }

  /** Returns the child and its descendants, while it runs. */
  Stream<ProcessHandle> family() {
    return isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants())
        : Stream.empty();
  }

  boolean wasStopped() {
    return stopped;
  }

  Process process() {
    return process;
  }
}
