package dev.sessioncontrol;

/**
 * A running {@link SessionControl#watch}. Closing the control closes it too.
 *
 * <p>The library and test fakes implement it. A later release adds only default methods.
 */
public interface SessionWatch extends AutoCloseable {
  /** Ends the watch. No call of its listener starts after this returns. A listener may call it. */
  @Override
  void close();
}
