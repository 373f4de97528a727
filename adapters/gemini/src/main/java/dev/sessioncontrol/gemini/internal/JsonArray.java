package dev.sessioncontrol.gemini.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;

/**
 * An array inside one record, walked without being held in memory.
 *
 * @param bytes from its opening bracket to the end of the record
 */
record JsonArray(JsonLines lines, Line bytes) {
  /** Takes the bytes of one object or string, and returns whether more are wanted. */
  @FunctionalInterface
  interface Visitor {
    boolean visit(Line element) throws IOException;
  }

  private static final JsonFactory JSON = new JsonFactory();
  private static final int BYTE_ORDER_MARK = 3;

  /** Finds the array under a key of the record, or of its {@code $set} or {@code $patch}. */
  static Optional<JsonArray> find(JsonLines lines, Line record, String name) throws IOException {
    long from = record.start() + (lines.bytes(record).read() == 0xEF ? BYTE_ORDER_MARK : 0);
    try (JsonParser parser = parser(lines, new Line(from, record.end()))) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && key.equals(name)) {
          return Optional.of(
              new JsonArray(lines, new Line(from + offset(parser) - 1, record.end())));
        }
        if (!key.equals("$set") && !key.equals("$patch")) {
          parser.skipChildren();
        }
      }
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw damaged();
    }
  }

  void forEach(Visitor visitor) throws IOException {
    try (JsonParser parser = parser(lines, bytes)) {
      parser.nextToken();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        boolean wanted =
            parser.hasToken(JsonToken.START_OBJECT) || parser.hasToken(JsonToken.VALUE_STRING);
        // The parser has read no more than the opening brace or quote.
        long from = bytes.start() + offset(parser) - 1;
        parser.skipChildren().finishToken();
        if (wanted && !visitor.visit(new Line(from, bytes.start() + offset(parser)))) {
          return;
        }
      }
    } catch (JsonProcessingException e) {
      throw damaged();
    }
  }

  /** Reads a character for each byte, so that offsets are the file's and no byte is invalid. */
  private static JsonParser parser(JsonLines lines, Line bytes) throws IOException {
    return JSON.createParser(new InputStreamReader(lines.bytes(bytes), ISO_8859_1));
  }

  private static long offset(JsonParser parser) {
    return parser.currentLocation().getCharOffset();
  }

  /** The parser's own error is dropped, because it quotes the input. */
  private static IOException damaged() {
    return new IOException("its messages are not valid JSON");
  }
}
