package dev.sessioncontrol.json.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes the members of a JSON object, leaving out those that are unset. */
final class ObjectWriter {
  private final JsonGenerator generator;

  private ObjectWriter(JsonGenerator generator) {
    this.generator = generator;
  }

  static String write(Consumer<ObjectWriter> members) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = JsonValues.generator(text)) {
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

  /** Adds a value's members to this very object. */
  <T> ObjectWriter members(T value, BiConsumer<ObjectWriter, T> members) {
    members.accept(this, value);
    return this;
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
}
