package dev.sessioncontrol;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of a conversation's messages, newest first. */
public final class TranscriptPage {
  /** The number of messages on a page, unless another is asked for. */
  public static final int DEFAULT_LIMIT = 20;

  /** The most messages on a page. */
  public static final int MAX_LIMIT = 50;

  /** The most text on a page, in UTF-8 bytes: 20 MiB. */
  public static final int MAX_BYTES = 20 * 1024 * 1024;

  private record Fields(
      List<TranscriptMessage> messages, @Nullable String nextCursor, List<Notice> notices) {}

  private final Fields fields;

  private TranscriptPage(Fields fields) {
    this.fields = fields;
  }

  /**
   * Returns a page of messages, newest first, with no notices. The cursor is {@code null} if there
   * are no older ones.
   */
  public static TranscriptPage of(List<TranscriptMessage> messages, @Nullable String nextCursor) {
    return of(messages, nextCursor, List.of());
  }

  /**
   * Returns a page with notices.
   *
   * @since 0.2.0
   */
  public static TranscriptPage of(
      List<TranscriptMessage> messages, @Nullable String nextCursor, List<Notice> notices) {
    return new TranscriptPage(new Fields(List.copyOf(messages), nextCursor, List.copyOf(notices)));
  }

  public List<TranscriptMessage> messages() {
    return fields.messages;
  }

  /** Returns the opaque cursor of the older messages, if there are any. */
  public Optional<String> nextCursor() {
    return Optional.ofNullable(fields.nextCursor);
  }

  /**
   * Returns what could not be read among the page's messages, and was passed over.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return fields.notices;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TranscriptPage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "TranscriptPage[" + messages().size() + " messages]";
  }
}
