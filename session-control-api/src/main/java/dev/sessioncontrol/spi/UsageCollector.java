package dev.sessioncontrol.spi;

/**
 * Takes what one conversation has used, in any order.
 *
 * @since 0.2.0
 */
public interface UsageCollector {
  /** Adds a call. Of several with one id, that with the most tokens counts, and else the first. */
  void call(ModelCall call);

  /** Adds to the size of what is stored. If this is never called, the size is the row's. */
  void bytes(long bytes);

  /** Says, in a whole sentence, that a part which may hold calls cannot be read. */
  void problem(String message);
}
