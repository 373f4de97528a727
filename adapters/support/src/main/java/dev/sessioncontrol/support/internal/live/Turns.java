package dev.sessioncontrol.support.internal.live;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Runs an agent's turns one at a time, and gathers what it says in each. Thread-safe. */
public final class Turns {
  private static final int LONGEST_ANSWER = 1024 * 1024;

  private final ReentrantLock underWay = new ReentrantLock();
  private final StringBuilder answer = new StringBuilder();

  /** Adds to the answer of the turn that is under way. */
  public synchronized void hear(String words) {
    if (answer.length() < LONGEST_ANSWER) {
      answer.append(words);
    }
  }

  /**
   * Runs one turn, and answers or fails as a connection's {@code send} does.
   *
   * @param turn sends the text and waits. It throws {@code DOOR_FAILED} only if the turn is over
   * @param stop ends an agent whose turn is not waited out, so that the text cannot take effect
   *     later
   */
  public String take(Consumer<Deadline> turn, Runnable stop, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    try {
      return take(turn, stop, Deadline.after(timeout));
    } catch (SessionControlException e) {
      throw Checks.failedSend(e);
    }
  }

  private String take(Consumer<Deadline> turn, Runnable stop, Deadline deadline) {
    deadline.acquire(underWay, "waiting for the agent's earlier turn");
    try {
      takeAnswer();
      turn.accept(deadline);
      return takeAnswer();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        stop.run();
      }
      throw e;
    } finally {
      underWay.unlock();
    }
  }

  private synchronized String takeAnswer() {
    String said = answer.toString();
    answer.setLength(0);
    return said;
  }
}
