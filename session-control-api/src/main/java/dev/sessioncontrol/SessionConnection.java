package dev.sessioncontrol;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/**
 * A host's open connection to a running conversation, which a {@code LIVE} door types into.
 *
 * <p>A host implements it over the connection that it has. A later release adds only default
 * methods.
 */
public interface SessionConnection {
  /** Returns the conversation at the other end. */
  SessionRef ref();

  /**
   * Sends text exactly as given, once, and returns the agent's answer when its turn has ended.
   *
   * @throws IOException if the link fails, whether or not the text arrived
   * @throws TimeoutException if the turn has not ended within the timeout
   */
  String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException;
}
