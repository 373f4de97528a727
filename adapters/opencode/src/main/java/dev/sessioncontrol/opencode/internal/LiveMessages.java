package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.opencode.internal.Engine.Undo;
import dev.sessioncontrol.opencode.internal.MessageSource.Place;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Offers a page the messages that are not undone, those of all engines merged by time. A position
 * is a JSON array with each engine's place, which is empty once that has no more.
 */
final class LiveMessages {
  private LiveMessages() {}

  static void read(List<MessageSource> sources, Undo undo, TranscriptCollector page) {
    List<MessageCursor> cursors =
        page.position()
            .map(position -> at(Json.parse(position), sources, page))
            .orElseGet(() -> atNewest(sources, undo, page));
    for (MessageCursor next = newest(cursors); !next.isAtEnd(); next = newest(cursors)) {
      String position = position(cursors);
      Engine engine = next.engine();
      StoredRecord record = next.record();
      try {
        if (!engine.isRepeat(record.preview(), next.advance())
            && !record.offer(message -> engine.entries(message, undo), position)) {
          return;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** An undo whose message is in no engine undoes nothing, as in OpenCode. */
  private static List<MessageCursor> atNewest(
      List<MessageSource> sources, Undo undo, TranscriptCollector page) {
    List<MessageCursor> cursors = new ArrayList<>();
    Optional<String> sought = Optional.ofNullable(undo.message());
    for (MessageSource source : sources) {
      MessageCursor cursor = new MessageCursor(source, page);
      sought.flatMap(source::placeOf).ifPresent(cursor::seek);
      if (cursor.isAtEnd()) {
        cursors.add(cursor.seek(new Place(MessageSource.NEWEST, "")));
      } else {
        cursors.add(source.engine().keepsMessageOf(undo) ? cursor : cursor.advance());
        sought = Optional.empty();
      }
    }
    return cursors;
  }

  private static List<MessageCursor> at(
      JsonNode position, List<MessageSource> sources, TranscriptCollector page) {
    if (!position.isArray() || position.size() != sources.size()) {
      throw TranscriptCollector.stalePosition();
    }
    List<MessageCursor> cursors = new ArrayList<>();
    for (MessageSource source : sources) {
      JsonNode place = position.path(cursors.size());
      MessageCursor cursor = new MessageCursor(source, page);
      if (!place.isEmpty()
          && cursor.seek(new Place(place.path(0).asText(), place.path(1).asText())).isAtEnd()) {
        throw TranscriptCollector.stalePosition();
      }
      cursors.add(cursor);
    }
    return cursors;
  }

  private static String position(List<MessageCursor> cursors) {
    ArrayNode position = Json.object().arrayNode();
    for (MessageCursor cursor : cursors) {
      ArrayNode place = position.addArray();
      if (!cursor.isAtEnd()) {
        place.add(cursor.message().place().window()).add(cursor.message().place().message());
      }
    }
    return Json.write(position);
  }

  private static MessageCursor newest(List<MessageCursor> cursors) {
    MessageCursor newest = cursors.get(0);
    for (MessageCursor cursor : cursors) {
      if (newest.isAtEnd()
          || (!cursor.isAtEnd() && cursor.message().time() > newest.message().time())) {
        newest = cursor;
      }
    }
    return newest;
  }
}
