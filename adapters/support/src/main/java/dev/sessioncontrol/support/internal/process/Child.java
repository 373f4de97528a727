package dev.sessioncontrol.support.internal.process;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A running child process, whose standard error is drained. */
public final class Child {
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Process process;
  private final Capture stderr;
  private final BooleanSupplier mustBeSpared;
  private volatile boolean stopped;

  Child(Process process, BooleanSupplier mustBeSpared) {
    this.process = process;
    this.stderr = new Capture(process.getErrorStream());
    this.mustBeSpared = mustBeSpared;
  }

  public boolean isAlive() {
    return process.isAlive();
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
    boolean interrupted = Thread.interrupted();
    try {
      return process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return !isAlive();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Ends the child and its descendants, unless it must be spared. Returns whether it has ended. */
  public boolean stop() {
    if (isAlive() && mustBeSpared.getAsBoolean()) {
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
