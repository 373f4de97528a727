package dev.sessioncontrol.cli;

import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Connects the tool to the process: its streams, its environment, its signals and its exit code.
 */
public final class Main {
  /** A door in the middle of a write has 15 seconds, reading back has 5, and the rest is spare. */
  private static final long WIND_DOWN_SECONDS = 30;

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(System.getenv(), args));
  }

  /** Runs one command on this process's streams, and returns its exit code. */
  static int run(Map<String, String> environment, String... args) {
    CountDownLatch finished = new CountDownLatch(1);
    Thread main = Thread.currentThread();
    // On Ctrl+C the call is cancelled, so that its result is still read back and printed.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> windDown(main, finished)));
    Terminal terminal = Terminal.system(environment);
    // Standard output is for results and frames alone, whatever a library may print.
    System.setOut(System.err);
    try {
      return new Cli(terminal, environment, LocalSessionControl::builder).run(args);
    } finally {
      finished.countDown();
    }
  }

  private static void windDown(Thread main, CountDownLatch finished) {
    try {
      if (finished.getCount() > 0) {
        main.interrupt();
        finished.await(WIND_DOWN_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
