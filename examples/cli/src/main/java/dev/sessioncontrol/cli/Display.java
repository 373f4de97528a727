package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What standard output can show.
 *
 * @param columns how wide a line may be
 */
record Display(int columns, boolean hasColor) {
  private static final Display PIPE = new Display(Integer.MAX_VALUE, false);
  private static final int USUAL_COLUMNS = 80;
  private static final int FEWEST_COLUMNS = 40;

  /** A width alone, or after the height. A terminal that does not know its size says 0. */
  private static final Pattern SIZE = Pattern.compile("(?:\\d+ )?([1-9]\\d{0,4})");

  static Display of(Terminal terminal, Map<String, String> variables) {
    if (!terminal.isInteractive()) {
      return PIPE;
    }
    Environment environment = new Environment(variables);
    int columns =
        environment
            .variable("COLUMNS")
            .flatMap(Display::columnsIn)
            .or(() -> Program.named(variables, "stty").flatMap(Display::askForColumns))
            .orElse(USUAL_COLUMNS);
    // The old Windows console sets no TERM, and would show the codes themselves.
    boolean takesCodes =
        environment.variable("TERM").filter(name -> !name.equals("dumb")).isPresent()
            || environment.variable("WT_SESSION").isPresent();
    return new Display(
        Math.max(FEWEST_COLUMNS, columns),
        takesCodes && environment.variable("NO_COLOR").isEmpty());
  }

  /** Java cannot ask a terminal for its size, and shells do not export {@code COLUMNS}. */
  private static Optional<Integer> askForColumns(Program stty) {
    try {
      return new Command(stty, List.of("size"), Map.of(), null)
          .askTerminal(Deadline.after(Duration.ofSeconds(2)))
          .flatMap(Display::columnsIn);
    } catch (SessionControlException e) {
      return Optional.empty();
    }
  }

  private static Optional<Integer> columnsIn(String text) {
    Matcher size = SIZE.matcher(text.strip());
    return size.matches() ? Optional.of(Integer.parseInt(size.group(1))) : Optional.empty();
  }
}
