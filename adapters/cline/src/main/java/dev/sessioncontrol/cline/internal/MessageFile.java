package dev.sessioncontrol.cline.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * An open file of messages, which is one JSON document. It keeps only where each message lies, so
 * that they can be read one at a time and in any order.
 *
 * @param damage words for what follows the last whole message, if the document is not whole
 */
record MessageFile(Path file, JsonLines content, List<Line> messages, Optional<String> damage)
    implements Closeable {

  private static final JsonFactory PARSERS = new JsonFactory();
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  static MessageFile open(Path file, Deadline deadline) throws IOException {
    JsonLines content = JsonLines.open(file);
    try {
      List<Line> messages = new ArrayList<>();
      if (index(file, content, messages, deadline)) {
        return new MessageFile(file, content, messages, Optional.empty());
      }
      if (messages.isEmpty()) {
        throw StoreErrors.unreadable(file, "it is not a JSON document of messages", null);
      }
      long end = messages.get(messages.size() - 1).end();
      String damage = "what follows byte %s of %s, which is not whole JSON".formatted(end, file);
      return new MessageFile(file, content, messages, Optional.of(damage));
    } catch (IOException | RuntimeException e) {
      content.close();
      throw e;
    }
  }

  /** Adds the place of each message, and returns whether the document is whole. */
  private static boolean index(Path file, JsonLines content, List<Line> messages, Deadline deadline)
      throws IOException {
    byte[] first = content.bytes(new Line(0, content.size())).readNBytes(BYTE_ORDER_MARK.length);
    int start = Arrays.equals(first, BYTE_ORDER_MARK) ? first.length : 0;
    // In Latin-1 a character is a byte, and invalid UTF-8 in one text does not end the reading.
    Reader text = new InputStreamReader(content.bytes(new Line(start, content.size())), ISO_8859_1);
    try (JsonParser parser = PARSERS.createParser(text)) {
      boolean hasMessages = false;
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (key.equals("version")) {
          ClineHome.GENERATIONS.checkFormat(file, parser.getValueAsLong(), 1);
        } else if (key.equals("messages") && value == JsonToken.START_ARRAY) {
          hasMessages = true;
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            deadline.check("reading a transcript");
            long from = start + parser.currentTokenLocation().getCharOffset();
            parser.skipChildren();
            messages.add(new Line(from, start + parser.currentLocation().getCharOffset()));
          }
        }
        parser.skipChildren();
      }
      return hasMessages;
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  /** Returns the words for a message that is no object, which complete "Passed over". */
  String damaged(Line message) {
    return "a message that is not a JSON record, at byte " + message.start() + " of " + file;
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
