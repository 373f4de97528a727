package dev.sessioncontrol;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** A host's open connection to a running conversation, which a {@code LIVE} door types into. */
public interface SessionConnection {
  /** Returns the conversation at the other end. */
  SessionRef ref();

  /** Sends text exactly as given, once, and returns the agent's answer when its turn has ended. */
  String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException;
}
