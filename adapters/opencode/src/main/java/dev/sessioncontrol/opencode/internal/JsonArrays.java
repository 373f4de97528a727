package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.PartCollector.Content;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;

/** Reads and writes JSON arrays that are too long to hold, an element at a time. */
final class JsonArrays {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  /** Takes one element. */
  interface Visitor {
    void accept(JsonNode element) throws IOException;
  }

  /** Gives the elements of an array, in their order. */
  interface Elements {
    void forEach(Visitor visitor) throws IOException;
  }

  private JsonArrays() {}

  /** Visits each element, and fails unless the text is one array and nothing else. */
  static void read(Reader text, Json.KeyFilter keys, Visitor visitor) throws IOException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
      while (isArray && parser.nextToken() != JsonToken.END_ARRAY) {
        visitor.accept(Json.read(parser, keys));
      }
      if (!isArray || parser.nextToken() != null) {
        throw new IOException("it is not one array");
      }
    } catch (JsonProcessingException e) {
      // The parser's own words quote the input.
      throw new IOException("it is not JSON", e);
    }
  }

  /** Writes an array, and leaves the stream open. */
  static void write(Elements elements, OutputStream out) throws IOException {
    try (JsonGenerator generator = FACTORY.createGenerator(out)) {
      generator.writeStartArray();
      elements.forEach(
          element -> {
            try (JsonParser tokens = element.traverse()) {
              while (tokens.nextToken() != null) {
                generator.copyCurrentEventExact(tokens);
              }
            }
          });
      generator.writeEndArray();
    }
  }

  /** Writes an object that has some fields, and after them an array of {@code messages}. */
  static void writeWithMessages(ObjectNode fields, Content messages, OutputStream out)
      throws IOException {
    String object = Json.write(fields);
    out.write((object.substring(0, object.length() - 1) + ",\"messages\":").getBytes(UTF_8));
    messages.writeTo(out);
    out.write('}');
  }
}
