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

  private record Fields(List<TranscriptMessage> messages, @Nullable String nextCursor) {}

  private final Fields fields;

  private TranscriptPage(List<TranscriptMessage> messages, @Nullable String nextCursor) {
    this.fields = new Fields(List.copyOf(messages), nextCursor);
  }

  public static TranscriptPage of(List<TranscriptMessage> messages, @Nullable String nextCursor) {
    return new TranscriptPage(messages, nextCursor);
  }

  public List<TranscriptMessage> messages() {
    return fields.messages;
  }

  /** Returns the opaque cursor of the older messages, if there are any. */
  public Optional<String> nextCursor() {
    return Optional.ofNullable(fields.nextCursor);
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
