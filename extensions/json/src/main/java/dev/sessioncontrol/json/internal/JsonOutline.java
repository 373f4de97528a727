package dev.sessioncontrol.json.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Tells what can be told of JSON in little memory, before it is parsed. */
public final class JsonOutline {
  /** The most characters of a request's id. Its reply repeats them. */
  public static final int LONGEST_ID = 4096;

  private JsonOutline() {}

  /** Counts the values, up to the first fault if there is one. Parsing would stop there too. */
  public static long countValues(byte[] json) {
    long values = 0;
    try (JsonParser parser = JsonValues.parser(json, LONGEST_ID)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        values += token.isStructStart() || token.isScalarValue() ? 1 : 0;
      }
    } catch (IOException e) {
      // Parsing names the fault.
    }
    return values;
  }

  /** Returns the id of a JSON-RPC request, if it has a sound one. */
  public static @Nullable Object requestId(byte[] json) {
    try (JsonParser parser = JsonValues.parser(json, LONGEST_ID)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (key.equals("id") && value == JsonToken.VALUE_STRING) {
          return parser.getText();
        }
        if (key.equals("id") && value.isNumeric()) {
          return parser.getNumberValueExact();
        }
        parser.skipChildren();
      }
      return null;
    } catch (IOException | NumberFormatException e) {
      return null;
    }
  }
}
