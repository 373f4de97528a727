package dev.sessioncontrol.support.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON trees. It builds no {@code ObjectMapper}, which is slow to start. */
public final class Json {
  // Each caller bounds its own input; the default limit would pass a long string off as damage.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  // Lenient, so that an offset is read with or without its colon.
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .parseCaseInsensitive()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /**
   * The form that JavaScript writes. A formatter takes longer over it than the parser over its
   * whole record.
   */
  private static final String USUAL_TIME = "0000-00-00T00:00:00.000Z";

  /** Chooses the keys of an object that are read. */
  public interface KeyFilter {
    boolean keeps(String key);

    /** Returns the filter for the objects under a key, which by default is this one. */
    default KeyFilter under(String key) {
      return this;
    }
  }

  private Json() {}

  public static ObjectNode object() {
    return NODES.objectNode();
  }

  /**
   * Returns the one value in the text, or a missing node if that is not what the text holds. The
   * parser's own error is dropped, because it quotes the input.
   */
  public static JsonNode parse(String text) {
    return parse(text, key -> true);
  }

  /** Does the same, keeping only the wanted keys of each object. */
  public static JsonNode parse(String text, KeyFilter wanted) {
    try {
      return parse(new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text), wanted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Does the same for UTF-8. What is invalid in a string becomes the replacement character. */
  public static JsonNode parse(byte[] text, KeyFilter wanted) {
    if (text.length > 1 && text[0] == '{' && text[1] == '"') {
      try (JsonParser parser = FACTORY.createParser(text)) {
        return readOne(parser, wanted);
      } catch (IOException e) {
        // The parser of bytes is faster, but it is stricter too.
      }
    }
    return parse(new String(text, UTF_8), wanted);
  }

  /** Does the same for text that is too long to hold. */
  public static JsonNode parse(Reader text, KeyFilter wanted) throws IOException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return readOne(parser, wanted);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** Returns a parser for text that is read a part at a time. Closing it closes the text. */
  public static JsonParser parser(Reader text) throws IOException {
    return FACTORY.createParser(text);
  }

  /** Returns the one value that a new parser has, or a missing node if it has none or several. */
  public static JsonNode readOne(JsonParser parser, KeyFilter wanted) throws IOException {
    JsonNode value = parser.nextToken() == null ? MissingNode.getInstance() : read(parser, wanted);
    return parser.nextToken() == null ? value : MissingNode.getInstance();
  }

  /** Returns the value as one line. */
  public static String write(JsonNode value) {
    StringWriter text = new StringWriter();
    try (JsonParser tokens = value.traverse();
        JsonGenerator generator = FACTORY.createGenerator(text)) {
      while (tokens.nextToken() != null) {
        generator.copyCurrentEventExact(tokens);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Returns a whole number that is not negative, or {@code null} for any other node. */
  public static @Nullable Long count(JsonNode node) {
    return node.canConvertToLong() && node.longValue() >= 0 ? node.longValue() : null;
  }

  /** Returns an amount that is not negative, or {@code null} for any other node. */
  public static @Nullable BigDecimal amount(JsonNode node) {
    double rough = node.doubleValue();
    return node.isNumber() && rough >= 0 && rough < 1e15 ? BigDecimal.valueOf(rough) : null;
  }

  /** Returns the text of a node, unless it is blank or not text. */
  public static @Nullable String text(JsonNode node) {
    return node.isTextual() && !node.textValue().isBlank() ? node.textValue() : null;
  }

  /**
   * Returns a time given in epoch milliseconds or as RFC 3339 text, which may have a space for T.
   */
  public static @Nullable Instant time(JsonNode node) {
    if (!node.isTextual()) {
      return node.isNumber() ? Instant.ofEpochMilli(node.longValue()) : null;
    }
    try {
      String text = node.textValue();
      return isUsualTime(text)
          ? usualTime(text)
          : OffsetDateTime.parse(text.replace(' ', 'T'), TIME).toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static boolean isUsualTime(String text) {
    boolean fits = text.length() == USUAL_TIME.length();
    for (int i = 0; fits && i < text.length(); i++) {
      char next = text.charAt(i);
      fits =
          USUAL_TIME.charAt(i) == '0' ? next >= '0' && next <= '9' : next == USUAL_TIME.charAt(i);
    }
    return fits;
  }

  private static Instant usualTime(String text) {
    return LocalDateTime.of(
            digits(text, 0, 4),
            digits(text, 5, 7),
            digits(text, 8, 10),
            digits(text, 11, 13),
            digits(text, 14, 16),
            digits(text, 17, 19),
            digits(text, 20, 23) * 1_000_000)
        .toInstant(ZoneOffset.UTC);
  }

  private static int digits(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  /** Returns the value that a parser is at. The parser limits nesting, and so this recursion. */
  public static JsonNode read(JsonParser parser, KeyFilter wanted) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = object();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          if (wanted.keeps(name)) {
            object.set(name, read(parser, wanted.under(name)));
          } else {
            parser.skipChildren();
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser, wanted));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? NODES.numberNode(parser.getBigIntegerValue())
              : NODES.numberNode(parser.getLongValue());
      case VALUE_NUMBER_FLOAT ->
          parser.isNaN()
              ? NODES.numberNode(parser.getDoubleValue())
              : NODES.numberNode(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      default -> NODES.nullNode();
    };
  }
}
