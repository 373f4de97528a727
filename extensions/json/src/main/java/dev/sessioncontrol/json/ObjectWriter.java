package dev.sessioncontrol.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the members of a JSON object, leaving out those that are unset. */
final class ObjectWriter {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final JsonGenerator generator;

  private ObjectWriter(JsonGenerator generator) {
    this.generator = generator;
  }

  static String write(Consumer<ObjectWriter> members) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(text)) {
      generator.setCharacterEscapes(new ControlEscapes());
      new ObjectWriter(generator).value(members);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private ObjectWriter run(Step step) {
    try {
      step.run();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ObjectWriter text(String key, String value) {
    return run(() -> generator.writeStringField(key, value));
  }

  ObjectWriter text(String key, Optional<String> value) {
    return value.isPresent() ? text(key, value.get()) : this;
  }

  ObjectWriter flag(String key, boolean value) {
    return run(() -> generator.writeBooleanField(key, value));
  }

  ObjectWriter flag(String key, Optional<Boolean> value) {
    return value.isPresent() ? flag(key, value.get()) : this;
  }

  ObjectWriter number(String key, OptionalLong value) {
    return value.isPresent() ? run(() -> generator.writeNumberField(key, value.getAsLong())) : this;
  }

  ObjectWriter texts(String key, List<String> values) {
    return run(
        () -> {
          generator.writeFieldName(key);
          generator.writeArray(values.toArray(String[]::new), 0, values.size());
        });
  }

  <T> ObjectWriter object(String key, Optional<T> value, BiConsumer<ObjectWriter, T> members) {
    return value.isEmpty()
        ? this
        : run(
            () -> {
              generator.writeFieldName(key);
              value(json -> members.accept(json, value.get()));
            });
  }

  <T> ObjectWriter objects(String key, List<T> values, BiConsumer<ObjectWriter, T> members) {
    return run(
        () -> {
          generator.writeArrayFieldStart(key);
          for (T value : values) {
            value(json -> members.accept(json, value));
          }
          generator.writeEndArray();
        });
  }

  private void value(Consumer<ObjectWriter> members) throws IOException {
    generator.writeStartObject();
    members.accept(this);
    generator.writeEndObject();
  }

  private interface Step {
    void run() throws IOException;
  }

  /** JSON allows these raw, but terminals obey them and some readers end a line at them. */
  private static final class ControlEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1L;
    private static final int DELETE = 0x7F;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes[DELETE] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return Character.isISOControl(character) || character == 0x2028 || character == 0x2029
          ? new SerializedString(
              "\\u" + HexFormat.of().withUpperCase().toHexDigits((char) character))
          : null;
    }
  }
}
