package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.PaneOutput;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;

/**
 * Types in a session's pane, for one caller at a time.
 *
 * @param settling how long an agent is given to answer
 */
record Typist(Panes panes, Tmux tmux, Duration timeout, Duration settling, Lock typing) {
  private static final int MOST_INPUTS = 64;
  private static final int LINES_AFTERWARDS = 100;

  /** One write to a pane, and the words for it in an error. */
  private record Stroke(String what, Consumer<PaneRef> write) {}

  PaneOutput command(Registered entry, String line) {
    // Written and not pressed, so that it reaches the agent in copy mode too.
    Stroke enter = new Stroke("Enter", pane -> tmux.write(pane, "\r", false));
    return send(
        entry,
        line.isEmpty()
            ? List.of(enter)
            : List.of(paste("the line", Keys.checkedText("command", line)), enter));
  }

  PaneOutput type(Registered entry, List<PaneInput> input) {
    Checks.require(
        !input.isEmpty() && input.size() <= MOST_INPUTS,
        "input must have from 1 to " + MOST_INPUTS + " keys and texts.");
    return send(entry, input.stream().map(this::stroke).toList());
  }

  private Stroke stroke(PaneInput input) {
    return input.isKey()
        ? new Stroke(input.value(), pane -> tmux.press(pane, input.value()))
        : paste("the text", input.value());
  }

  private Stroke paste(String what, String text) {
    return new Stroke(what, pane -> tmux.write(pane, text, true));
  }

  private PaneOutput send(Registered entry, List<Stroke> strokes) {
    Deadline.after(timeout).acquire(typing, "waiting for another command to be typed");
    try {
      first(strokes.get(0), panes.live(entry));
      for (int done = 1; done < strokes.size(); done++) {
        next(strokes, done, entry);
      }
    } finally {
      typing.unlock();
    }
    try {
      pause(settling);
      return panes.output(entry, LINES_AFTERWARDS);
    } catch (SessionControlException e) {
      throw withEffect(
          Effect.PARTIAL, "The command was sent, and its output could not be read. ", e);
    }
  }

  private static void first(Stroke stroke, PaneRef pane) {
    try {
      stroke.write().accept(pane);
    } catch (SessionControlException e) {
      throw e.reason() == Reason.TIMED_OUT || e.reason() == Reason.CANCELLED
          ? withEffect(Effect.UNKNOWN, "tmux may have typed " + stroke.what() + ". ", e)
          : e;
    }
  }

  private void next(List<Stroke> strokes, int done, Registered entry) {
    try {
      // An agent takes an Enter that comes with a paste for a part of it, and a key that comes with
      // an Escape for Alt and that key.
      pause(settling.dividedBy(2));
      // The last key may have ended the agent, and a shell would then get the rest.
      strokes.get(done).write().accept(panes.live(entry));
    } catch (SessionControlException e) {
      throw withEffect(
          Effect.PARTIAL,
          "Typed %d of %d, up to %s; %s may not have been. "
              .formatted(
                  done, strokes.size(), strokes.get(done - 1).what(), strokes.get(done).what()),
          e);
    }
  }

  private void pause(Duration time) {
    Deadline.after(timeout.plus(time)).pause(time, "waiting for the agent");
  }

  private static SessionControlException withEffect(
      Effect effect, String state, SessionControlException cause) {
    return Checks.failure(cause.reason(), effect, state + cause.getMessage(), cause);
  }
}
