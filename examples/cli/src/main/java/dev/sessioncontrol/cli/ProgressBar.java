package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;

/** Draws a batch's progress on one line of an interactive terminal, and clears it afterwards. */
final class ProgressBar implements BatchListener, AutoCloseable {
  private static final int WIDTH = 24;

  private final Terminal terminal;
  private final SessionVerb verb;
  private final boolean shown;
  private int failed;
  private int drawn;

  ProgressBar(Terminal terminal, SessionVerb verb, int total) {
    this.terminal = terminal;
    this.verb = verb;
    this.shown = terminal.isInteractive() && !terminal.isQuiet() && total > 1;
    draw(0, total);
  }

  @Override
  public void onResult(BatchResult<SessionMutationOutcome> result, int done, int total) {
    failed += result.error().isPresent() ? 1 : 0;
    draw(done, total);
  }

  @Override
  public void close() {
    if (shown) {
      terminal.err().append("\r" + " ".repeat(drawn) + "\r").flush();
    }
  }

  private void draw(int done, int total) {
    if (shown) {
      int filled = WIDTH * done / total;
      String line =
          verb.wireName()
              + " ["
              + "#".repeat(filled)
              + "-".repeat(WIDTH - filled)
              + "] "
              + done
              + "/"
              + total
              + (failed > 0 ? ", " + failed + " not done" : "");
      drawn = line.length();
      terminal.err().append("\r" + line).flush();
    }
  }
}
