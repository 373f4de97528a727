package dev.sessioncontrol.spi;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the messages of one page from an adapter, newest first. Not thread-safe. */
public final class TranscriptCollector {
  private final @Nullable String position;
  private final int limit;
  private final List<TranscriptMessage> messages = new ArrayList<>();
  private long bytes;
  private @Nullable String nextPosition;

  public TranscriptCollector(@Nullable String position, int limit) {
    this.position = position;
    this.limit = limit;
  }

  /** Returns the error for a position that no longer leads into the transcript. */
  public static SessionControlException stalePosition() {
    return SessionControlException.of(
        Reason.STALE,
        "The transcript no longer has the place that cursor names. Start with no cursor.");
  }

  /**
   * Returns where to start: one that was given to {@link #offer} earlier, or nothing for the newest
   * message. It has been through the caller's hands, so it must not be trusted.
   */
  public Optional<String> position() {
    return Optional.ofNullable(position);
  }

  /** Returns whether the next message only marks the next page, so that its text is not needed. */
  public boolean isFull() {
    return messages.size() >= limit;
  }

  /** Refuses a page that text of this many more bytes would make too large, before that is read. */
  public void checkRoomFor(long moreBytes) {
    if (bytes + moreBytes > TranscriptPage.MAX_BYTES) {
      throw Checks.badArgument(
          "This page of the transcript is over 20 MiB. "
              + (messages.isEmpty()
                  ? "Its first message alone is: read it in the harness."
                  : "Ask for a limit of " + messages.size() + " or less."));
    }
  }

  /**
   * Takes the next older message, and returns whether more are wanted. One with no text is ignored.
   *
   * @param position text from which a later page can start with this very message
   */
  public boolean offer(TranscriptMessage message, String position) {
    if (message.text().isBlank()) {
      return true;
    }
    if (isFull()) {
      nextPosition = position;
      return false;
    }
    long size =
        message
            .text()
            .chars()
            .mapToLong(
                unit ->
                    unit < 0x80 ? 1 : unit < 0x800 || Character.isSurrogate((char) unit) ? 2 : 3)
            .sum();
    checkRoomFor(size);
    bytes += size;
    messages.add(message);
    return true;
  }

  /** Returns the page, whose cursor is still the adapter's own position. */
  public TranscriptPage toPage() {
    return TranscriptPage.of(messages, nextPosition);
  }
}
