package dev.sessioncontrol.json.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON as maps, lists, strings, numbers, booleans and null. */
public final class JsonValues {
  public static final int MAX_DEPTH = 64;

  private static final JsonFactory FACTORY = factory(Integer.MAX_VALUE);

  /**
   * Limits how deep a method's result may be. An envelope adds to that, so only this has a limit.
   */
  private static final JsonFactory FOR_RESULTS = factory(1000);

  private static final ControlEscapes CONTROL_ESCAPES = new ControlEscapes(Text::isControl);
  private static final ControlEscapes TERMINAL_ESCAPES = new ControlEscapes(Text::isUnprintable);
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  /**
   * A value to be written with only the escapes that JSON demands: for a file, or for a caller that
   * adds its own with {@link #escape}.
   */
  public record LeastEscaped(@Nullable Object value) {}

  /** The items of a list that is too long to hold. They can be written once. */
  public interface Items {
    /** Returns the next item, or {@code null} after the last. */
    @Nullable Object next() throws IOException;
  }

  /** JSON that has been written already, and goes into other JSON as it is. */
  private record Written(String json) {}

  private JsonValues() {}

  private static JsonFactory factory(int deepestWritten) {
    return JsonFactory.builder()
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .streamWriteConstraints(
            StreamWriteConstraints.builder().maxNestingDepth(deepestWritten).build())
        .build();
  }

  /** Reads exactly one value. A repeated key is refused, since either reading could be meant. */
  public static @Nullable Object parse(byte[] json) {
    // Whoever hands in the bytes has bounded them.
    try (JsonParser parser = parser(json, Integer.MAX_VALUE)) {
      return readSole(parser);
    } catch (IOException e) {
      throw new MalformedJson("it is not JSON in UTF-8");
    }
  }

  /** Does as {@link #parse(byte[])}. Half a surrogate pair, which UTF-8 lacks, is kept. */
  public static @Nullable Object parse(String json) {
    try (JsonParser parser = inputFactory(Integer.MAX_VALUE).createParser(json)) {
      return readSole(parser);
    } catch (IOException e) {
      throw new MalformedJson("it is not JSON");
    }
  }

  private static @Nullable Object readSole(JsonParser parser) {
    try {
      if (parser.nextToken() == null) {
        throw new MalformedJson("it is empty");
      }
      Object value = read(parser, 1, true);
      if (parser.nextToken() != null) {
        throw malformed("more follows the JSON value", parser);
      }
      return value;
    } catch (IOException | NumberFormatException e) {
      // Jackson's own message quotes the input, which may hold a secret.
      throw malformed("it is not JSON", parser);
    }
  }

  /**
   * Reads JSON that this library has stored, at any depth and with its numbers as they are spelt.
   * Text that is not JSON gives null.
   */
  public static @Nullable Object parseStored(String json) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      return parser.nextToken() == null ? null : read(parser, 1, false);
    } catch (IOException e) {
      return null;
    }
  }

  static JsonParser parser(byte[] json, int longestString) throws IOException {
    return inputFactory(longestString).createParser(json);
  }

  /** Each parser has a factory of its own, since a factory keeps the keys that it has met. */
  private static JsonFactory inputFactory(int longestString) {
    return JsonFactory.builder()
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .streamReadConstraints(
            StreamReadConstraints.builder().maxStringLength(longestString).build())
        .build();
  }

  /**
   * Returns a copy that can be written whatever becomes of the value, or throws if it is not JSON.
   */
  public static Object copy(@Nullable Object value) {
    return new Written(write(FOR_RESULTS, value));
  }

  /** Returns one line, without its end. */
  public static String write(@Nullable Object value) {
    return write(FACTORY, value);
  }

  /**
   * Writes one line in UTF-8, without its end, and with no copy of a long text. It is safe for a
   * terminal, and half a surrogate pair survives as an escape. The stream is not flushed.
   */
  public static void write(@Nullable Object value, OutputStream out) throws IOException {
    try (JsonGenerator generator = FACTORY.createGenerator(out)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
      generator.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
      write(generator.setCharacterEscapes(TERMINAL_ESCAPES), value);
    }
  }

  private static String write(JsonFactory factory, @Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = factory.createGenerator(text)) {
      write(generator.setCharacterEscapes(CONTROL_ESCAPES), value);
    } catch (IOException e) {
      throw new IllegalArgumentException("What is nested too deep is not a JSON value.", e);
    }
    return text.toString();
  }

  /** Returns one line with its end, in UTF-8. Half a surrogate pair survives as an escape. */
  public static byte[] frame(@Nullable Object value) {
    return (escape(LONE_SURROGATE, write(value)) + "\n").getBytes(UTF_8);
  }

  /** Escapes more characters in written JSON. They must be ones that occur only in its strings. */
  public static String escape(Pattern characters, String json) {
    return characters
        .matcher(json)
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }

  private static @Nullable Object read(JsonParser parser, int depth, boolean isInput)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (isInput && token.isStructStart() && depth > MAX_DEPTH) {
      throw malformed("it is nested more than " + MAX_DEPTH + " deep", parser);
    }
    return switch (token) {
      case START_OBJECT -> readObject(parser, depth, isInput);
      case START_ARRAY -> readArray(parser, depth, isInput);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? parser.getBigIntegerValue()
              : (Object) parser.getLongValue();
      case VALUE_NUMBER_FLOAT ->
          isInput ? wholeIfExact(parser.getDecimalValue()) : parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }

  /** JSON has one kind of number, and some writers spell 5 as 5.0. */
  private static Object wholeIfExact(BigDecimal number) {
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      return number;
    }
  }

  private static Object readObject(JsonParser parser, int depth, boolean isInput)
      throws IOException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      if (isInput && members.containsKey(key)) {
        throw malformed(Text.quoted(key) + " is given twice", parser);
      }
      parser.nextToken();
      members.put(key, read(parser, depth + 1, isInput));
    }
    return members;
  }

  private static Object readArray(JsonParser parser, int depth, boolean isInput)
      throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(read(parser, depth + 1, isInput));
    }
    return items;
  }

  private static MalformedJson malformed(String cause, JsonParser parser) {
    JsonLocation at = parser.currentLocation();
    return new MalformedJson(
        cause + " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")");
  }

  private static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
    if (value == null) {
      generator.writeNull();
    } else if (value instanceof LeastEscaped inner) {
      write(generator.setCharacterEscapes(null), inner.value());
      generator.setCharacterEscapes(CONTROL_ESCAPES);
    } else if (value instanceof Written written) {
      generator.writeRawValue(written.json());
    } else if (value instanceof String text) {
      generator.writeString(text);
    } else if (value instanceof Boolean flag) {
      generator.writeBoolean(flag);
    } else if (value instanceof Double || value instanceof Float) {
      generator.writeNumber(((Number) value).doubleValue());
    } else if (value instanceof Number) {
      generator.writeNumber(value.toString());
    } else if (value instanceof Collection<?> items) {
      generator.writeStartArray();
      for (Object item : items) {
        write(generator, item);
      }
      generator.writeEndArray();
    } else if (value instanceof Items items) {
      generator.writeStartArray();
      for (Object item = items.next(); item != null; item = items.next()) {
        write(generator, item);
      }
      generator.writeEndArray();
    } else if (value instanceof Map<?, ?> members) {
      generator.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        generator.writeFieldName((String) member.getKey());
        write(generator, member.getValue());
      }
      generator.writeEndObject();
    } else {
      throw new IllegalArgumentException(value.getClass().getName() + " is not a JSON value.");
    }
  }
}
