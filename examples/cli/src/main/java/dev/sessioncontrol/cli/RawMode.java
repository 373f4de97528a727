package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has the terminal hand over each key as it is pressed, until this is closed. Ctrl+C is then a key
 * like any other. Java cannot set a terminal, so {@code stty} does.
 */
final class RawMode implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Program stty;
  private final String before;

  private RawMode(Program stty, String before) {
    this.stty = stty;
    this.before = before;
  }

  /** Returns nothing, and leaves the terminal as it is, where there is no stty that works. */
  static Optional<RawMode> enter(Map<String, String> environment) {
    try {
      return Program.named(environment, "stty").flatMap(RawMode::enter);
    } catch (SessionControlException e) {
      return Optional.empty();
    }
  }

  private static Optional<RawMode> enter(Program stty) {
    String before = command(stty, "-g").askTerminal(Deadline.after(PATIENCE)).orElse("").strip();
    if (before.isEmpty()) {
      return Optional.empty();
    }
    RawMode mode = new RawMode(stty, before);
    if (command(stty, "-icanon", "-echo", "-isig", "min", "1", "time", "0").runInForeground()
        == 0) {
      return Optional.of(mode);
    }
    // It may have made some of the settings.
    mode.close();
    return Optional.empty();
  }

  /** Works on an interrupted thread too, which is how a signal ends the tool. */
  @Override
  public void close() {
    command(stty, before).runInForeground();
  }

  private static Command command(Program stty, String... arguments) {
    return new Command(stty, List.of(arguments), Map.of(), null);
  }
}
