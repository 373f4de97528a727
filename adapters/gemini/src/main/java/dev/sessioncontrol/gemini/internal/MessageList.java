package dev.sessioncontrol.gemini.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * The {@code messages} array inside one record, walked without being held in memory.
 *
 * @param start the offset of its opening bracket
 */
record MessageList(Path file, long start) {
  /** Takes the bytes of one message, and returns whether more are wanted. */
  @FunctionalInterface
  interface Visitor {
    boolean visit(Line message) throws IOException;
  }

  private static final JsonFactory JSON = new JsonFactory();
  private static final int PLACES_PER_PASS = 50_000;
  private static final int BYTE_ORDER_MARK = 3;

  static Optional<MessageList> find(Path file, Line record) throws IOException {
    long from = record.start() == 0 && isMarked(file) ? BYTE_ORDER_MARK : record.start();
    try (JsonParser parser = parser(file, from)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && key.equals("messages")) {
          return Optional.of(new MessageList(file, from + offset(parser) - 1));
        }
        if (!key.equals("$set")) {
          parser.skipChildren();
        }
      }
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw damaged(file);
    }
  }

  void forwards(Visitor visitor) throws IOException {
    try (JsonParser parser = parser(file, start)) {
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        boolean isObject = parser.hasToken(JsonToken.START_OBJECT);
        long from = start + offset(parser) - 1;
        parser.skipChildren();
        if (isObject && !visitor.visit(new Line(from, start + offset(parser)))) {
          return;
        }
      }
    } catch (JsonProcessingException e) {
      throw damaged(file);
    }
  }

  /** JSON cannot be read backwards, so each pass notes where the last few messages lie. */
  void backwards(Visitor visitor, Deadline deadline) throws IOException {
    for (long end = Long.MAX_VALUE; ; ) {
      Deque<Line> places = lastBefore(end, deadline);
      for (Line message : (Iterable<Line>) places::descendingIterator) {
        if (!visitor.visit(message)) {
          return;
        }
      }
      if (places.size() < PLACES_PER_PASS) {
        return;
      }
      end = places.getFirst().start();
    }
  }

  private Deque<Line> lastBefore(long end, Deadline deadline) throws IOException {
    Deque<Line> places = new ArrayDeque<>();
    forwards(
        message -> {
          deadline.check("reading a transcript");
          if (message.start() >= end) {
            return false;
          }
          if (places.size() == PLACES_PER_PASS) {
            places.removeFirst();
          }
          return places.add(message);
        });
    return places;
  }

  /** Reads a character for each byte, so that offsets are the file's and no byte is invalid. */
  private static JsonParser parser(Path file, long from) throws IOException {
    InputStream in = StoreFiles.open(file);
    try {
      in.skipNBytes(from);
      return JSON.createParser(new InputStreamReader(in, ISO_8859_1));
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static long offset(JsonParser parser) {
    return parser.currentLocation().getCharOffset();
  }

  private static boolean isMarked(Path file) throws IOException {
    try (InputStream in = StoreFiles.open(file)) {
      return in.read() == 0xEF;
    }
  }

  /** The parser's own error is dropped, because it quotes the input. */
  private static SessionControlException damaged(Path file) {
    return StoreErrors.unreadable(file, "its messages are not valid JSON", null);
  }
}
