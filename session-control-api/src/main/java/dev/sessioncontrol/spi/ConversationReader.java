package dev.sessioncontrol.spi;

/**
 * One conversation, open for reading from its newest entry backwards. Both a transcript and the
 * whole conversation are made of its pages. Not thread-safe.
 *
 * <p>For the whole conversation, core reads every page once to learn the positions, and again
 * oldest first. So a page must cost no more than its own length, wherever it starts: keep in the
 * reader whatever it takes a search to learn.
 *
 * @since 0.2.0
 */
public interface ConversationReader extends AutoCloseable {
  /**
   * Offers records from the page's position on, until no more are wanted. What a record gives must
   * not depend on where the page began.
   */
  void read(TranscriptCollector page, Deadline deadline);

  @Override
  default void close() {}
}
