package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.spi.Deadline;
import java.io.File;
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
 * @param rows how many lines fit on the screen
 * @param takesCodes whether the terminal obeys control codes, such as those that move the cursor
 * @param home the folder that is shown as {@code ~}, or nothing
 */
record Display(int columns, int rows, boolean takesCodes, boolean hasColor, String home) {
  static final Display PIPE = new Display(Integer.MAX_VALUE, Integer.MAX_VALUE, false, false, "");

  private static final int USUAL_COLUMNS = 80;
  private static final int USUAL_ROWS = 24;
  private static final int FEWEST_COLUMNS = 40;

  static Display of(Terminal terminal, Map<String, String> variables) {
    if (!terminal.isInteractive()) {
      return PIPE;
    }
    Environment environment = new Environment(variables);
    Optional<Integer> columns = environment.variable("COLUMNS").flatMap(Display::count);
    Optional<Integer> rows = environment.variable("LINES").flatMap(Display::count);
    Matcher size =
        Pattern.compile("(\\d+) (\\d+)")
            .matcher(columns.isPresent() && rows.isPresent() ? "" : askForSize(variables));
    if (size.matches()) {
      rows = rows.or(() -> count(size.group(1)));
      columns = columns.or(() -> count(size.group(2)));
    }
    // The old Windows console sets no TERM, and would show the codes themselves.
    boolean takesCodes =
        environment.variable("TERM").filter(name -> !name.equals("dumb")).isPresent()
            || environment.variable("WT_SESSION").isPresent();
    return new Display(
        Math.max(FEWEST_COLUMNS, columns.orElse(USUAL_COLUMNS)),
        rows.orElse(USUAL_ROWS),
        takesCodes,
        takesCodes && environment.variable("NO_COLOR").isEmpty(),
        environment.homeVariables().stream()
            .flatMap(name -> environment.variable(name).stream())
            .findFirst()
            .orElse(""));
  }

  /**
   * Returns whether a person reads the output. If not, it keeps its whole ids, times and columns.
   */
  boolean isTerminal() {
    return columns != PIPE.columns;
  }

  /** Returns the display for what is to stand behind an indent. */
  Display indentedBy(int indent) {
    return new Display(columns - indent, rows, takesCodes, hasColor, home);
  }

  /** Returns the display for text that is yet to pass through {@link Terminal#printable}. */
  Display withoutColor() {
    return new Display(columns, rows, takesCodes, false, home);
  }

  /** Starts a line, which has colour only if this display has. */
  Line line() {
    return new Line(hasColor);
  }

  /** Returns a folder as a shell's prompt would show it. */
  String folder(String path) {
    return home.length() > 1 && withSlashes(path).startsWith(withSlashes(home))
        ? "~" + path.substring(home.length())
        : path;
  }

  /** On Windows a store may spell a folder with either separator. */
  private static String withSlashes(String folder) {
    return folder.replace(File.separatorChar, '/') + '/';
  }

  /** Java cannot ask a terminal for its size, and shells do not export {@code COLUMNS}. */
  private static String askForSize(Map<String, String> variables) {
    try {
      return Program.named(variables, "stty")
          .map(stty -> new Command(stty, List.of("size"), Map.of(), null))
          .flatMap(stty -> stty.askTerminal(Deadline.after(Duration.ofSeconds(2))))
          .orElse("")
          .strip();
    } catch (SessionControlException e) {
      return "";
    }
  }

  /** A terminal that does not know its size says 0. */
  private static Optional<Integer> count(String text) {
    return Optional.of(text.strip()).filter(n -> n.matches("[1-9]\\d{0,4}")).map(Integer::valueOf);
  }
}
