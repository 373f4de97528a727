package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the frame of a document, a chunk or a journal's record. In place of each item of a history
 * it puts where that lies, so that no text is held.
 */
final class Outline {
  /**
   * Where an item's JSON is.
   *
   * @param range null for damage, which may have held any number of items
   * @param id the item's own, or for damage the words that complete "Passed over"
   */
  record Item(Path file, JsonLines.@Nullable Line range, String id) {}

  private static final JsonFactory JSON = new JsonFactory();
  private static final Set<String> FRAME =
      Set.of("payload", "delta", "state", "snapshot", "history", "context");
  private static final Set<String> ITEMS = Set.of("entry", "entries", "messages");
  private static final Set<String> VALUES = Set.of("type", "op", "id", "session", "metadata");

  private final Path file;
  private final long start;
  private final JsonParser parser;

  private Outline(Path file, long start, JsonParser parser) {
    this.file = file;
    this.start = start;
    this.parser = parser;
  }

  /** Returns the outline of a whole file, or a missing node if that is not JSON. */
  static JsonNode of(Path file) {
    return JsonLines.read(file, lines -> of(file, lines, new JsonLines.Line(0, lines.size())));
  }

  /** Does the same for a line. */
  static JsonNode of(Path file, JsonLines lines, JsonLines.Line line) throws IOException {
    try (JsonParser parser = JSON.createParser(lines.bytes(line))) {
      boolean isChunk = parser.nextToken() == JsonToken.START_ARRAY;
      JsonNode outline = new Outline(file, line.start(), parser).read(isChunk);
      // The parser gives no offsets in any encoding but UTF-8.
      return parser.nextToken() == null && parser.currentLocation().getByteOffset() >= 0
          ? outline
          : MissingNode.getInstance();
    } catch (JsonProcessingException | CharConversionException e) {
      return MissingNode.getInstance();
    }
  }

  /** Returns the items of an outline's list, or the one that it is. */
  static List<Item> items(JsonNode node) {
    return (node.isArray() ? node.valueStream() : Stream.of(node))
        .filter(JsonNode::isPojo)
        .map(item -> (Item) ((POJONode) item).getPojo())
        .toList();
  }

  private JsonNode read(boolean holdsItems) throws IOException {
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      ArrayNode array = Json.object().arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(read(holdsItems));
      }
      return array;
    }
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      return MissingNode.getInstance();
    }
    return holdsItems ? item() : frame();
  }

  private JsonNode frame() throws IOException {
    ObjectNode frame = Json.object();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      if (FRAME.contains(key) || ITEMS.contains(key)) {
        frame.set(key, read(ITEMS.contains(key)));
      } else if (VALUES.contains(key)) {
        frame.set(key, Json.read(parser, any -> true));
      } else {
        parser.skipChildren();
      }
    }
    return frame;
  }

  private JsonNode item() throws IOException {
    long from = start + parser.currentTokenLocation().getByteOffset();
    String id = Json.read(parser, "id"::equals).path("id").asText();
    long to = start + parser.currentLocation().getByteOffset();
    return new POJONode(new Item(file, new JsonLines.Line(from, to), id));
  }
}
