package dev.sessioncontrol.host.internal.process;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Gives a child a process group of its own, and signals such a group. Java can do neither, so the
 * system's programs do. In our group, a child would get the Ctrl+C or hang-up of our terminal in
 * the middle of a write. Windows has no such groups.
 */
final class ProcessGroups {
  private static final String SHELL = "/bin/sh";
  private static final String PERL = "/usr/bin/perl";

  /**
   * Each becomes the program that it is given, and so keeps the process id. macOS has only Perl.
   */
  static final List<List<String>> LAUNCHERS =
      List.of(
          List.of("/usr/bin/setsid"),
          List.of("/bin/setsid"),
          List.of(
              PERL,
              "-MPOSIX",
              "-e",
              "POSIX::setsid; exec { $ARGV[0] } @ARGV; die \"$ARGV[0]: $!\\n\"",
              "--"));

  static final List<String> IGNORING_THE_TERMINAL =
      List.of(SHELL, "-c", "trap '' HUP INT QUIT TSTP; exec \"$@\"", "sh");

  /** Leaves behind a watcher that ends the group once the pipe from this JVM has closed. */
  private static final String WATCH_INPUT =
      "exec 3<&0; (trap '' TERM; read -r _ <&3; kill -s TERM -- -$$ || kill -s TERM $$;"
          + " for _ in 1 2 3 4 5; do kill -0 $$ && sleep 1; done; kill -s KILL -- -$$)"
          + " >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

  /** The group goes on when the pipe from this JVM closes, so also if this JVM is killed. */
  private static final String PAUSE =
      "trap '' INT HUP PIPE TERM QUIT; kill -s STOP -- -$1 && echo; read -r _; kill -s CONT -- -$1";

  private ProcessGroups() {}

  /** Returns the words that start a program in a new group; none where that cannot be done. */
  static List<String> launcher() {
    return LAUNCHERS.stream()
        .filter(words -> !Platform.isWindows() && new File(words.get(0)).canExecute())
        .findFirst()
        .orElse(List.of());
  }

  /** Returns the words that keep our terminal's signals from a program, group or no group. */
  static List<String> detaching() {
    return launcher().isEmpty() && !Platform.isWindows() ? IGNORING_THE_TERMINAL : launcher();
  }

  /** Returns the words that make a program end with this JVM. It gets no input then. */
  static List<String> endingWithThisJvm() {
    return Platform.isWindows() ? List.of() : List.of(SHELL, "-c", WATCH_INPUT, "sh");
  }

  /**
   * Takes a step while a child's group stands still, or where it cannot be paused, while it runs.
   */
  static boolean whilePaused(Process leader, BooleanSupplier step) {
    Optional<ChildProcess> pause = pause(leader);
    try {
      return step.getAsBoolean();
    } finally {
      pause.ifPresent(ProcessGroups::release);
    }
  }

  private static Optional<ChildProcess> pause(Process leader) {
    if (launcher().isEmpty() || !leader.isAlive()) {
      return Optional.empty();
    }
    // In a group of its own too, so that a kill of ours still leaves it to release the child.
    List<String> words = new ArrayList<>(launcher());
    words.addAll(List.of(SHELL, "-c", PAUSE, "sh", Long.toString(leader.pid())));
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().clear();
    try {
      Process started = builder.redirectErrorStream(true).start();
      ChildProcess pause = new ChildProcess(started, () -> false, Duration.ZERO);
      // It writes a line or an error, and either says that the signal has been tried.
      return Optional.of(pause).filter(ProcessGroups::hasAnswered);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static boolean hasAnswered(ChildProcess pause) {
    try {
      return pause.stdout().read() >= 0;
    } catch (IOException e) {
      release(pause);
      return false;
    }
  }

  private static void release(ChildProcess pause) {
    pause.closeStdin();
    pause.awaitExit(Duration.ofSeconds(1));
  }
}
