package dev.sessioncontrol.remote.internal;

/** A way to a server. It never sends a request twice. */
public interface Link {
  /** Returns at once, and later ends the exchange in one way or another. */
  void start(Exchange exchange);

  /** Ends what the link has started, apart from the exchanges, which their callers end. */
  default void close() {}
}
