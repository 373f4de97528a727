package dev.sessioncontrol.remote.internal;

import java.io.IOException;

/** A way to a server. It never sends a request twice. */
public interface Link {
  /**
   * Connects, sends if it still may, and sees to it that the exchange is settled. It has a thread
   * to itself, and what it throws fails the exchange.
   */
  void carry(Exchange exchange) throws IOException, LinkFailure;

  /** Ends what the link has started, apart from the exchanges, which their callers end. */
  default void close() {}
}
