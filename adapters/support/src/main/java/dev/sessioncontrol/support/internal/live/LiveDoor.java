package dev.sessioncontrol.support.internal.live;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Types a slash command into a connection, ours or a host's. */
public record LiveDoor(SessionConnection connection, String command) implements Door {
  /** Types the command of a change's door into its mutation's connection. */
  public static LiveDoor of(Change<?> change) {
    return new LiveDoor(
        change.mutation().connection().orElseThrow(), change.door().slashCommand().orElseThrow());
  }

  @Override
  public String ran() {
    return connection.ref().harness() + " live session: " + command;
  }

  /**
   * Whatever the agent answers counts as "ok": its words are no proof either way. No process is
   * ended to give up, so a change that is halfway needs no care.
   */
  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    try {
      ask(command, deadline);
      return Receipt.ok();
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }

  /** Sends another command, such as a query, and returns the answer. */
  public String ask(String text, Deadline deadline) {
    try {
      return connection.send(text, deadline.remaining());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionControlException.of(
          Reason.CANCELLED, "Interrupted while waiting for the answer to " + text + ".");
    } catch (TimeoutException e) {
      throw SessionControlException.of(
          Reason.TIMED_OUT,
          "Timed out while waiting for the answer to " + text + ". Connect again.");
    } catch (IOException e) {
      throw Checks.failure(
          Reason.UNREACHABLE,
          "The connection failed during "
              + text
              + ": "
              + Text.excerpt(String.valueOf(e.getMessage())),
          e);
    }
  }
}
