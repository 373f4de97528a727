package dev.sessioncontrol.support.internal.store;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Reads a file that is one JSON object with an entry for each conversation, an entry at a time. */
public final class JsonIndex {
  private JsonIndex() {}

  /**
   * Visits the wanted entries, in the file's order. An absent file has none.
   *
   * @param fields chooses what is read of each
   * @return false if the file is not one JSON object, which may turn out after some visits
   */
  public static boolean forEach(
      Path file,
      Predicate<String> isWanted,
      Json.KeyFilter fields,
      BiConsumer<String, JsonNode> visitor) {
    try (Reader text = StoreFiles.openText(file);
        JsonParser parser = Json.parser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (isWanted.test(key)) {
          visitor.accept(key, Json.read(parser, fields));
        } else {
          parser.skipChildren();
        }
      }
      return parser.nextToken() == null;
    } catch (JsonProcessingException e) {
      return false;
    } catch (NoSuchFileException e) {
      return true;
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }
}
