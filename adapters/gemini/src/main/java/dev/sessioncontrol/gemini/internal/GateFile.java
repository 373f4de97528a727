package dev.sessioncontrol.gemini.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * A file in a scratch home whose first reader is held up until its text has been decided. This lets
 * the library act at a known point of a child's run. It is a named pipe, so Windows has none.
 */
final class GateFile implements AutoCloseable {
  /** Runs on the gate's own thread while the reader waits. Closing the gate interrupts it. */
  @FunctionalInterface
  interface Keeper {
    /** Returns the text that the reader gets. */
    String admit() throws IOException;
  }

  private final Path pipe;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Thread thread;

  private GateFile(Path pipe, Keeper keeper) {
    this.pipe = pipe;
    this.thread = DaemonThreads.start("gate", () -> serve(keeper));
  }

  /**
   * Returns the program that makes named pipes, which Java cannot.
   *
   * @throws SessionControlException {@code NO_DOOR}
   */
  static Program maker(HarnessContext context) {
    ProgramSearch search = new ProgramSearch(false, context.environment());
    return Stream.concat(
            Stream.of("/usr/bin/mkfifo", "/bin/mkfifo"), search.candidates("mkfifo").stream())
        .filter(path -> !Platform.isWindows() && new File(path).canExecute())
        .findFirst()
        .map(path -> new Program(Path.of(path), "mkfifo"))
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.NO_DOOR,
                    "This door of "
                        + context.harness()
                        + " is safe only with a named pipe, and this system has no mkfifo."
                        + " Do it in the harness itself."));
  }

  /**
   * Makes the file, and starts to wait for its reader. It can lie only in a scratch home, so that
   * nothing is ever written into a store. Give a child only a link to it: a pipe that was removed
   * could not be released.
   */
  static GateFile open(
      ScratchHome home,
      String name,
      Program maker,
      ChildProcesses processes,
      Keeper keeper,
      Deadline deadline)
      throws IOException {
    Path pipe = home.place(name);
    Command command = new Command(maker, List.of(pipe.toString()), Map.of(), home.folder());
    ChildProcesses.Exit exit = processes.run(command, deadline);
    if (exit.code() != 0) {
      throw new IOException(exit.stderr());
    }
    return new GateFile(pipe, keeper);
  }

  /** Ends the wait. Once this returns, the keeper has either finished or will never run. */
  @Override
  public void close() {
    closed.set(true);
    thread.interrupt();
    try {
      // Only a reader ends the wait for one. Opening both ends never blocks.
      RandomAccessFile bothEnds = new RandomAccessFile(pipe.toFile(), "rw");
      try (bothEnds) {
        awaitThread();
      }
    } catch (IOException e) {
      Log.debug("Could not release " + pipe, e);
    }
  }

  private void awaitThread() {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve(Keeper keeper) {
    try (OutputStream reader = new FileOutputStream(pipe.toFile())) {
      if (!closed.get()) {
        reader.write(keeper.admit().getBytes(UTF_8));
      }
    } catch (IOException e) {
      Log.debug("Could not answer the reader of " + pipe, e);
    }
  }
}
