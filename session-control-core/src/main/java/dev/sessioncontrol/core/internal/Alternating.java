package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionEntry;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Joins the messages that one speaker has in a row, as an agent has between its tool calls. Without
 * those calls, some harnesses and models take only messages that alternate.
 */
final class Alternating extends Spliterators.AbstractSpliterator<SessionEntry> {
  private final Iterator<SessionEntry> messages;
  private @Nullable SessionEntry ahead;

  private Alternating(Iterator<SessionEntry> messages) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.messages = messages;
  }

  /** Returns messages with only a kind, a text and a time. */
  static Stream<SessionEntry> of(Stream<SessionEntry> messages) {
    return StreamSupport.stream(new Alternating(messages.iterator()), false)
        .onClose(messages::close);
  }

  @Override
  public boolean tryAdvance(Consumer<? super SessionEntry> action) {
    SessionEntry first = ahead == null ? next() : ahead;
    if (first == null) {
      return false;
    }
    StringBuilder text = new StringBuilder(first.text().strip());
    for (ahead = next(); ahead != null && ahead.kind() == first.kind(); ahead = next()) {
      text.append("\n\n").append(ahead.text().strip());
    }
    action.accept(
        SessionEntry.builder(first.kind(), text.toString())
            .time(first.time().orElse(null))
            .build());
    return true;
  }

  private @Nullable SessionEntry next() {
    return messages.hasNext() ? messages.next() : null;
  }
}
