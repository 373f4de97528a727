package dev.sessioncontrol.cli;

/** Draws amounts to one scale, in eighths of a column where the terminal has the characters. */
final class Bar {
  private static final String EIGHTHS = "▏▎▍▌▋▊▉█";

  private final String steps;
  private final int columns;
  private final long most;

  /** Makes the scale on which {@code most} fills all the columns. */
  Bar(Terminal terminal, int columns, long most) {
    this.steps = terminal.canPrint(EIGHTHS) ? EIGHTHS : "#";
    this.columns = columns;
    this.most = most;
  }

  /** Any amount above zero can be seen. */
  String of(long amount) {
    if (amount <= 0) {
      return "";
    }
    int perColumn = steps.length();
    int last = (int) Math.max(1, Math.round((double) amount / most * columns * perColumn)) - 1;
    return steps.substring(perColumn - 1).repeat(last / perColumn) + steps.charAt(last % perColumn);
  }
}
