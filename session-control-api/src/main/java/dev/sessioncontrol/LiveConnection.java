package dev.sessioncontrol;

/**
 * A connection from {@link SessionControl#connect} or {@link SessionControl#start}. Closing the
 * control closes it too.
 *
 * <p>The library and test fakes implement it. A later release adds only default methods.
 */
public interface LiveConnection extends SessionConnection, AutoCloseable {
  /** Ends the connection's process. The conversation stays. */
  @Override
  void close();
}
