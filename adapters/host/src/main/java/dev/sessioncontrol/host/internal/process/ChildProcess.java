package dev.sessioncontrol.host.internal.process;

import static java.util.stream.Collectors.toCollection;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A running child process, whose standard error is drained. It holds the rule that a change which
 * was sent may finish: see {@link #settle}.
 */
public final class ChildProcess {
  /** What to add to the message of a change whose door could not be ended. */
  public static final String LEFT_TO_FINISH =
      "The harness is in the middle of a write, and was left to finish or undo it. Look again in a"
          + " minute.";

  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration WINDING_DOWN = Duration.ofSeconds(3);
  static final Duration LONGEST_WRITE = Duration.ofSeconds(12);
  private static final Duration POLL = Duration.ofMillis(10);

  /** A change that the child has been sent. */
  private record SentChange(BooleanSupplier answered, BooleanSupplier halfway) {}

  private final Process process;
  private final Capture stderr;
  private final BooleanSupplier mustBeSpared;
  private final Duration longestWrite;
  private volatile boolean stopped;
  private volatile boolean leftToFinish;
  private final List<SentChange> changes = new ArrayList<>();

  ChildProcess(Process process, BooleanSupplier mustBeSpared, Duration longestWrite) {
    this.longestWrite = longestWrite;
    this.process = process;
    this.stderr = new Capture(process.getErrorStream(), Capture.USUAL_LIMIT);
    this.mustBeSpared = mustBeSpared;
  }

  /**
   * Starts a command in this process's own group, where it can ask at the terminal, as {@code ssh}
   * does. It is the caller's to end.
   */
  public static ChildProcess startInOurGroup(Command command) {
    return new ChildProcess(
        command.start(List.of(), builder -> builder), () -> false, LONGEST_WRITE);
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
    return new Capture(stdout(), Capture.USUAL_LIMIT);
  }

  public InputStream stdout() {
    return process.getInputStream();
  }

  /** Writes to standard input, and returns false if that is closed. It blocks on a full pipe. */
  public boolean write(byte[] bytes) {
    return write(process, bytes);
  }

  static boolean write(Process process, byte[] bytes) {
    try {
      process.getOutputStream().write(bytes);
      process.getOutputStream().flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns the exit code of a child that has ended. */
  public int exitCode() {
    return process.exitValue();
  }

  /** Closes standard input. The child may have closed its end already. */
  public void closeStdin() {
    Log.closing(process.getOutputStream());
  }

  /** Waits a while for the child to end by itself, whether or not this thread is interrupted. */
  public boolean awaitExit(Duration time) {
    return Interrupts.putAside(() -> exitsUnlessInterrupted(time));
  }

  boolean exitsUnlessInterrupted(Duration time) {
    Interrupts.waitOut(() -> process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS));
    return !process.isAlive();
  }

  /**
   * Notes that the child is about to be sent a change, which may be one of several. When done
   * waiting, call {@link #forgetAnswered} if the answer came, and else {@link #settle}.
   */
  public synchronized void expectAnswer(BooleanSupplier answered, BooleanSupplier halfway) {
    changes.add(new SentChange(answered, halfway));
  }

  /** Forgets the changes that have their answer, and leaves the others in flight. */
  public synchronized void forgetAnswered() {
    changes.removeIf(change -> change.answered().getAsBoolean());
  }

  /**
   * Brings the changes that have no answer yet to an end, whether or not this thread is
   * interrupted. The child gets a second more. Then it is paused and the store is looked at: it is
   * killed only if it has done none or all of each. One that stays halfway is never ended, not for
   * a later change either.
   */
  public synchronized void settle() {
    List<SentChange> sent = List.copyOf(changes);
    changes.clear();
    if (!sent.isEmpty() && !leftToFinish && !Interrupts.putAside(() -> comesToRest(sent))) {
      leftToFinish = true;
    }
  }

  private boolean comesToRest(List<SentChange> sent) {
    Deadline patience = Deadline.after(longestWrite);
    while (!answersSoon(sent) && !mustBeSpared.getAsBoolean() && !killUnlessHalfway(sent)) {
      if (patience.expired()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether {@link #settle} gave up on a child that was halfway, and it still runs. */
  public boolean isLeftToFinish() {
    return leftToFinish && isAlive();
  }

  /** Adds to the failure of a wait that its child was left running. */
  public static SessionControlException leftToFinish(SessionControlException failure) {
    return SessionControlException.of(
        failure.reason(), Text.sentence(failure.getMessage()) + " " + LEFT_TO_FINISH);
  }

  /** Ends the child and its descendants, unless it must be spared. Returns whether it has ended. */
  public boolean stop() {
    settle();
    if (isAlive() && (leftToFinish || mustBeSpared.getAsBoolean())) {
      return false;
    }
    end(Duration.ZERO, GRACE, true);
    return true;
  }

  /**
   * Gives the child a second to end by itself, and else stops it. The descendants of one that ended
   * by itself are waited for a while, since they may hold its locks. They are never ended: one may
   * be finishing a write, or be a daemon that others use too.
   *
   * @param askToEnd tells the child, as by closing its input
   */
  public void dismiss(Runnable askToEnd) {
    List<ProcessHandle> family = family().toList();
    askToEnd.run();
    if (awaitExit(GRACE)) {
      awaitEnd(family, WINDING_DOWN);
    } else {
      stop();
    }
  }

  /**
   * Ends the child whatever it is doing: first by a polite signal, then by a kill.
   *
   * @param beforeSignal how long it gets to end by itself once its input is closed; with zero the
   *     input stays open
   * @param beforeKill how long it gets after the polite signal
   */
  public void end(Duration beforeSignal, Duration beforeKill, boolean withDescendants) {
    if (isAlive()) {
      stopped = true;
      long most = withDescendants ? Long.MAX_VALUE : 1;
      // Listed first: once the child is gone, its descendants can no longer be told.
      Set<ProcessHandle> family = family().limit(most).collect(toCollection(LinkedHashSet::new));
      if (!beforeSignal.isZero()) {
        // On another thread, since a write to a full pipe holds the stream.
        DaemonThreads.start("input", this::closeStdin);
        awaitExit(beforeSignal);
      }
      family.forEach(ProcessHandle::destroy);
      awaitExit(beforeKill);
      family.addAll(family().limit(most).toList());
      kill(family);
    }
  }

  /**
   * Waits for all of them: the program behind a launcher holds its locks until it has ended too.
   */
  private void kill(Collection<ProcessHandle> family) {
    family.forEach(ProcessHandle::destroyForcibly);
    awaitExit(GRACE);
    awaitEnd(family, GRACE);
  }

  private static void awaitEnd(Collection<ProcessHandle> family, Duration time) {
    Deadline soon = Deadline.after(time);
    for (ProcessHandle member : family) {
      while (!soon.expired() && RunningProcess.runs(member)) {
        Interrupts.putAside(() -> Interrupts.waitOut(() -> Thread.sleep(POLL.toMillis())));
      }
    }
  }

  private boolean answersSoon(List<SentChange> sent) {
    Deadline soon = Deadline.after(GRACE);
    while (unanswered(sent).findAny().isPresent() && !awaitExit(POLL)) {
      if (soon.expired()) {
        return false;
      }
    }
    return true;
  }

  private static Stream<SentChange> unanswered(List<SentChange> sent) {
    return sent.stream().filter(change -> !change.answered().getAsBoolean());
  }

  /** Not politely: a child that handles the signal would run on, and could begin the write. */
  private boolean killUnlessHalfway(List<SentChange> sent) {
    return ProcessGroups.whilePaused(
        process,
        () -> {
          if (unanswered(sent).anyMatch(change -> change.halfway().getAsBoolean())) {
            return false;
          }
          stopped = isAlive();
          kill(family().toList());
          return true;
        });
  }

  /** Returns the child and its descendants, while it runs. */
  Stream<ProcessHandle> family() {
    return isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants())
        : Stream.empty();
  }

  /** Returns whether the child was ended from here, and not by itself. */
  public boolean wasStopped() {
    return stopped;
  }
}
