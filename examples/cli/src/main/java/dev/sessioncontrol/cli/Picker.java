package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Lets a person choose a conversation from a list that narrows as they type. It draws below the
 * prompt, on standard error, and leaves nothing behind.
 */
final class Picker {
  private static final int MOST_ROWS = 12;

  /** The line that is typed in, the header, the keys, and the shell's own line. */
  private static final int OTHER_LINES = 4;

  private static final int MARGIN = 4;
  private static final String CLEAR_DOWN = "\r\u001b[J";

  private final Terminal terminal;
  private final Keyboard keyboard;
  private final Display display;
  private final List<SessionRow> rows;
  private final ShortIds ids;
  private final int height;
  private String filter = "";
  private List<SessionRow> matching;
  private int chosen;

  Picker(Terminal terminal, Display display, List<SessionRow> rows) {
    this.terminal = terminal;
    this.keyboard = new Keyboard(terminal);
    this.display = display;
    this.rows = rows;
    this.ids = RowTable.idsOf(rows);
    this.height = Math.max(1, Math.min(MOST_ROWS, display.rows() - OTHER_LINES));
    this.matching = rows;
  }

  /** Returns the user's choice, or throws {@code CANCELLED}. */
  static SessionRow pick(Cli cli, List<SessionRow> rows) {
    Picker picker = new Picker(cli.terminal(), cli.display(), rows);
    Optional<RawMode> raw =
        cli.display().takesCodes() ? RawMode.enter(cli.environment()) : Optional.empty();
    try {
      return raw.isPresent() ? picker.byKeys() : picker.byNumber();
    } finally {
      raw.ifPresent(RawMode::close);
    }
  }

  /** Follows the keys of a terminal that is in raw mode. */
  SessionRow byKeys() {
    try {
      while (true) {
        if (!keyboard.hasMore()) {
          draw();
        }
        String key = keyboard.key();
        if ((key.equals("\n") || key.equals("\r")) && !matching.isEmpty()) {
          return matching.get(chosen);
        }
        press(key);
      }
    } finally {
      terminal.err().append(CLEAR_DOWN).flush();
    }
  }

  private void press(String key) {
    switch (key) {
      // The end of the input, Ctrl+C and Ctrl+D.
      case "", Keyboard.ESCAPE, "\u0003", "\u0004" -> throw cancelled();
      // The arrows in both of a terminal's modes, and Ctrl+P and Ctrl+N.
      case "\u001b[A", "\u001bOA", "\u0010" -> move(-1);
      case "\u001b[B", "\u001bOB", "\u000e" -> move(1);
      // Page Up and Page Down.
      case "\u001b[5~" -> move(-height);
      case "\u001b[6~" -> move(height);
      // Backspace, Ctrl+W and Ctrl+U.
      case "\u007f", "\b" -> narrow(filter.replaceFirst(".\\z", ""));
      case "\u0017" -> narrow(filter.replaceFirst("\\S*\\s*\\z", ""));
      case "\u0015" -> narrow("");
      default -> {
        if (key.equals(Terminal.printable(key))) {
          narrow(filter + key);
        }
      }
    }
  }

  /** Asks for a number, where the terminal gives only whole lines. Other text narrows the list. */
  private SessionRow byNumber() {
    while (true) {
      List<SessionRow> shown = matching.subList(0, Math.min(height, matching.size()));
      List<Line> table = table(shown);
      for (int i = 0; i < table.size(); i++) {
        terminal
            .err()
            .println((i == 0 ? "   " : String.format(Locale.ROOT, "%2d ", i)) + table.get(i));
      }
      terminal.note(shown.size() + " of " + matching.size() + " shown.");
      terminal.err().append("Number, or words to look for (none to quit): ").flush();
      String answer = keyboard.line().strip();
      if (answer.isEmpty()) {
        throw cancelled();
      }
      int number = answer.matches("\\d{1,2}") ? Integer.parseInt(answer) : 0;
      if (number >= 1 && number <= shown.size()) {
        return shown.get(number - 1);
      }
      narrow(answer);
    }
  }

  private void move(int by) {
    chosen = Math.max(0, Math.min(matching.size() - 1, chosen + by));
  }

  /** Keeps the rows that hold every word, in any case and any order. */
  private void narrow(String text) {
    List<String> words = List.of(text.toLowerCase(Locale.ROOT).split(" ", -1));
    filter = text;
    chosen = 0;
    matching = rows.stream().filter(row -> holdsAll(row, words)).toList();
  }

  /** An id counts from its start alone: somewhere in it is nearly any short word of hex digits. */
  private static boolean holdsAll(SessionRow row, List<String> words) {
    String id = row.ref().id().toLowerCase(Locale.ROOT);
    String text =
        String.join(
                " ",
                row.title().orElse(""),
                RowTable.harness(row.ref()),
                row.gitBranch().orElse(""))
            .toLowerCase(Locale.ROOT);
    return words.stream().allMatch(word -> text.contains(word) || id.startsWith(word));
  }

  /** Draws the page that has the chosen row, and puts the cursor back where the user types. */
  private void draw() {
    int first = chosen / height * height;
    List<Line> table = table(matching.subList(first, Math.min(first + height, matching.size())));
    List<String> below = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      boolean isChosen = first + i - 1 == chosen && i > 0;
      below.add(display.line().add(Style.MATCH, isChosen ? "> " : "  ").toString() + table.get(i));
    }
    String keys =
        matching.size()
            + " of "
            + rows.size()
            + ". Type to filter, Up and Down to move, Enter to resume, Esc to quit.";
    below.add(display.line().add(Style.FAINT, Table.cut(keys, display.columns() - 1)).toString());
    String label = "Resume: ";
    Line prompt =
        display
            .line()
            .add(Style.HEADING, label)
            .add(Table.cutStart(filter, display.columns() - label.length() - 1));
    StringBuilder screen = new StringBuilder(CLEAR_DOWN);
    below.forEach(line -> screen.append("\r\n").append(line));
    screen.append("\r\u001b[").append(below.size()).append('A').append(prompt);
    terminal.err().append(screen).flush();
  }

  private List<Line> table(List<SessionRow> shown) {
    return RowTable.lines(display.indentedBy(MARGIN), shown, ids, false);
  }

  private static SessionControlException cancelled() {
    return SessionControlException.of(Reason.CANCELLED, "No conversation was chosen.");
  }
}
