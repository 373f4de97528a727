package dev.sessioncontrol.remote.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The process of a command, whose standard error is drained and whose last words are kept. */
final class Child {
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final int KEPT = 250;

  private final Process process;
  private final ExecutorService threads;
  private final Future<?> drained;
  private volatile String lastErrors = "";
  private volatile boolean sparesDescendants;

  Child(Process process, ExecutorService threads) {
    this.process = process;
    this.threads = threads;
    this.drained = threads.submit(this::drain);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  InputStream output() {
    return process.getInputStream();
  }

  /** A failure is not reported here: the reader finds the output ended, and can say why. */
  synchronized void write(byte[] frame) {
    try {
      process.getOutputStream().write(frame);
      process.getOutputStream().flush();
    } catch (IOException e) {
      closeInput();
    }
  }

  /** Says how the process ended, once its output has. */
  String lastWords() {
    try {
      drained.get(GRACE.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // What has come so far will do.
    }
    String how =
        exitsInGrace() ? "its command exited with " + process.exitValue() : "its output ended";
    return how + (lastErrors.isBlank() ? "" : ": " + lastErrors);
  }

  /**
   * Leaves the descendants to end by themselves, and gives the process time to wait for them. With
   * a change unanswered, one of them may be a harness in the middle of a write, which only the
   * server can tell.
   */
  void spareDescendants() {
    sparesDescendants = true;
  }

  /**
   * Ends the process and its descendants.
   *
   * @param politely whether a server is there, which will end by itself at the end of its input
   */
  void stop(boolean politely) {
    // Listed first: once the process is gone, its descendants can no longer be told.
    List<ProcessHandle> family = family();
    if (politely) {
      // On another thread, since a write to a full pipe holds the stream.
      threads.execute(this::closeInput);
      exitsInGrace();
    }
    family.forEach(ProcessHandle::destroy);
    exitsWithin(sparesDescendants ? Client.READING_BACK : GRACE);
    kill();
    family.forEach(ProcessHandle::destroyForcibly);
    exitsInGrace();
  }

  void kill() {
    family().forEach(ProcessHandle::destroyForcibly);
  }

  private List<ProcessHandle> family() {
    return isAlive()
        ? Stream.concat(
                Stream.of(process.toHandle()),
                process.descendants().filter(any -> !sparesDescendants))
            .toList()
        : List.of();
  }

  private boolean exitsInGrace() {
    return exitsWithin(GRACE);
  }

  private boolean exitsWithin(Duration time) {
    try {
      return process.waitFor(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      // The process has closed its end already.
    }
  }

  private void drain() {
    char[] chunk = new char[4096];
    try (InputStreamReader errors = new InputStreamReader(process.getErrorStream(), UTF_8)) {
      for (int count = errors.read(chunk); count >= 0; count = errors.read(chunk)) {
        String text = lastErrors + new String(chunk, 0, count);
        lastErrors = text.substring(Math.max(0, text.length() - KEPT));
      }
    } catch (IOException e) {
      // The process has ended.
    }
  }
}
