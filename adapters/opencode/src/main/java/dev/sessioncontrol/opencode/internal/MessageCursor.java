package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.opencode.internal.MessageSource.Message;
import dev.sessioncontrol.opencode.internal.MessageSource.Place;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Steps backwards through one engine's messages, for one page. */
final class MessageCursor {
  private final MessageSource source;
  private final TranscriptCollector page;
  private final Deque<Message> window = new ArrayDeque<>();
  private @Nullable String older;
  private @Nullable StoredRecord record;

  /** Starts at the end, where there is no message. */
  MessageCursor(MessageSource source, TranscriptCollector page) {
    this.source = source;
    this.page = page;
  }

  /** Goes to a place, or to the end if its message is not there. */
  MessageCursor seek(Place place) {
    window.clear();
    older = place.window();
    advance();
    while (!isAtEnd() && !place.message().isEmpty() && !place.message().equals(message().id())) {
      advance();
    }
    return this;
  }

  /** Goes to the next older message. */
  MessageCursor advance() {
    window.poll();
    record = null;
    while (window.isEmpty() && older != null) {
      MessageSource.Window next = source.window(older);
      window.addAll(next.messages());
      older = next.older();
    }
    return this;
  }

  MessageCursor copy() {
    MessageCursor copy = new MessageCursor(source, page);
    copy.window.addAll(window);
    copy.older = older;
    return copy;
  }

  Engine engine() {
    return source.engine();
  }

  boolean isAtEnd() {
    return window.isEmpty();
  }

  Message message() {
    return window.element();
  }

  JsonNode preview() {
    return record().preview();
  }

  StoredRecord record() {
    if (record == null) {
      try {
        record = new StoredRecord(message().parser(), message().size(), MessageFields.KEYS, page);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return record;
  }
}
