package dev.sessioncontrol.supervisor.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.PaneOutput.InputBox;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses a captured pane into its plain text and the state of the agent's prompt. */
final class Screen {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\u001b\\[([0-9;:]*)m|\u001b\\][^\u0007\u001b]*(?:\u0007|\u001b\\\\)|[\u000e\u000f]");
  private static final Pattern PROMPT = Pattern.compile("[\\h│┃]*[❯›>](?:\\h|$)");
  private static final Pattern BLANK = Pattern.compile("[\\h│┃]");
  // Below the prompt an agent draws only a border and a few lines of status.
  private static final int PROMPT_WITHIN = 8;
  private static final int LONGEST_SUMMARY = 500;

  private enum Look {
    PLAIN,
    DIM,
    INVERSE
  }

  private record Line(String text, List<Look> looks) {}

  private final List<Line> lines = new ArrayList<>();
  private boolean dim;
  private boolean inverse;

  private Screen(String captured) {
    captured.lines().forEach(this::add);
    while (!lines.isEmpty() && lines.get(lines.size() - 1).text().isBlank()) {
      lines.remove(lines.size() - 1);
    }
  }

  static PaneOutput read(String captured, int count) {
    Screen screen = new Screen(captured);
    String text = screen.last(count).stream().map(Line::text).collect(joining("\n"));
    return PaneOutput.of(Tokens.redact(text), screen.inputBox());
  }

  /** Drops the spaces at the ends of lines, and repeated blank lines. */
  static String trim(String text) {
    return text.lines()
        .map(String::stripTrailing)
        .collect(joining("\n"))
        .replaceAll("\n{3,}", "\n\n")
        .replaceAll("\\A\n+|\n+\\z", "");
  }

  /** Returns the end of the text, without the lines and boxes that an agent draws. */
  static String summary(String text) {
    String words = text.replaceAll("[\\s\\h\\u2500-\\u259f]+", " ").strip();
    int surplus = Math.max(0, words.codePointCount(0, words.length()) - LONGEST_SUMMARY);
    return words.substring(words.offsetByCodePoints(0, surplus));
  }

  private List<Line> last(int count) {
    return lines.subList(Math.max(0, lines.size() - count), lines.size());
  }

  private @Nullable InputBox inputBox() {
    InputBox lowest = null;
    for (Line line : last(PROMPT_WITHIN)) {
      Matcher prompt = PROMPT.matcher(line.text());
      if (prompt.lookingAt()) {
        lowest = classify(line, prompt.end());
      }
    }
    return lowest;
  }

  private static InputBox classify(Line line, int start) {
    List<Look> looks =
        IntStream.range(start, line.text().length())
            .filter(i -> !BLANK.matcher(line.text().substring(i, i + 1)).matches())
            .mapToObj(line.looks()::get)
            .toList();
    if (looks.isEmpty()) {
      return InputBox.EMPTY;
    }
    // The cursor is drawn over a suggestion's first letter.
    return looks.contains(Look.DIM) && !looks.contains(Look.PLAIN)
        ? InputBox.SUGGESTION
        : InputBox.DRAFT;
  }

  private void add(String captured) {
    StringBuilder text = new StringBuilder();
    List<Look> looks = new ArrayList<>();
    Matcher escape = ESCAPE.matcher(captured);
    for (int from = 0; from < captured.length(); ) {
      boolean found = escape.find();
      int end = found ? escape.start() : captured.length();
      text.append(captured, from, end);
      looks.addAll(
          Collections.nCopies(end - from, dim ? Look.DIM : inverse ? Look.INVERSE : Look.PLAIN));
      if (found && escape.group(1) != null) {
        setLook(escape.group(1).split(";", -1));
      }
      from = found ? escape.end() : end;
    }
    lines.add(new Line(text.toString(), looks));
  }

  private void setLook(String[] codes) {
    for (int i = 0; i < codes.length; i++) {
      switch (codes[i]) {
        case "", "0" -> {
          dim = false;
          inverse = false;
        }
        case "2", "22" -> dim = codes[i].equals("2");
        case "7", "27" -> inverse = codes[i].equals("7");
        // Skips the numbers of a colour, which would otherwise be taken for codes.
        case "38", "48", "58" -> i += i + 1 < codes.length && codes[i + 1].equals("2") ? 4 : 2;
        default -> {}
      }
    }
  }
}
