package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.internal.Text;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The members of a parsed object, by type. A value of another type is {@link MalformedJson}, never
 * converted, and {@code null} counts as absent.
 */
public final class JsonObject {
  private final Map<?, ?> members;
  private final Set<String> asked = new TreeSet<>();

  private JsonObject(Map<?, ?> members) {
    this.members = members;
  }

  /** Wraps a value from {@link JsonValues#parse}; {@code what} names it if it is no object. */
  public static JsonObject of(@Nullable Object value, String what) {
    if (value instanceof Map<?, ?> members) {
      return new JsonObject(members);
    }
    throw new MalformedJson(what + " must be an object");
  }

  public List<String> keys() {
    return members.keySet().stream().map(String::valueOf).toList();
  }

  public Optional<Object> value(String key) {
    asked.add(key);
    return Optional.ofNullable(members.get(key));
  }

  public String text(String key) {
    return required(key, optionalText(key));
  }

  public Optional<String> optionalText(String key) {
    return typed(key, String.class, "a string");
  }

  public boolean flag(String key) {
    return required(key, optionalFlag(key));
  }

  public Optional<Boolean> optionalFlag(String key) {
    return typed(key, Boolean.class, "true or false");
  }

  public Optional<Long> optionalLong(String key) {
    return typed(key, Long.class, "an integer");
  }

  public Optional<BigDecimal> optionalDecimal(String key) {
    return typed(key, Number.class, "a number").map(number -> new BigDecimal(number.toString()));
  }

  public int integer(String key) {
    return required(key, optionalInteger(key));
  }

  public Optional<Integer> optionalInteger(String key) {
    Optional<Long> number = optionalLong(key);
    if (number.isPresent() && number.get().intValue() != number.get()) {
      throw new MalformedJson(key + " is out of range");
    }
    return number.map(Long::intValue);
  }

  public Instant time(String key) {
    return required(key, optionalTime(key));
  }

  public Optional<Instant> optionalTime(String key) {
    try {
      return optionalText(key).map(Instant::parse);
    } catch (DateTimeParseException e) {
      throw new MalformedJson(key + " must be a time such as 2026-01-31T12:00:00Z");
    }
  }

  public Optional<URI> optionalUrl(String key) {
    Optional<String> text = optionalText(key);
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(new URI(text.get().strip()));
    } catch (URISyntaxException e) {
      throw new MalformedJson(key + " is not a URL");
    }
  }

  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return required(key, optionalChoice(key, type));
  }

  /** Reads a constant's name, in any case. */
  public <E extends Enum<E>> Optional<E> optionalChoice(String key, Class<E> type) {
    return optionalText(key).map(name -> constant(key, name, type));
  }

  /** Reads a list of constants' names in a reply, without those that a later release has added. */
  public <E extends Enum<E>> List<E> knownChoices(String key, Class<E> type) {
    return texts(key).stream().flatMap(name -> known(name, type).stream()).toList();
  }

  /** Reads a constant's name in a reply. One that a later release has added gives nothing. */
  public <E extends Enum<E>> Optional<E> knownChoice(String key, Class<E> type) {
    return known(text(key), type);
  }

  /** Reads a list of strings, which is empty when absent. */
  public List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : items(key)) {
      if (!(item instanceof String text)) {
        throw new MalformedJson(key + " must be a list of strings");
      }
      texts.add(text);
    }
    return texts;
  }

  public JsonObject object(String key) {
    return required(key, optionalObject(key));
  }

  public Optional<JsonObject> optionalObject(String key) {
    return value(key).map(value -> of(value, key));
  }

  public <T> List<T> objects(String key, Function<JsonObject, T> reader) {
    required(key, value(key));
    return optionalObjects(key, reader);
  }

  /** Reads a list of objects, which is empty when absent. */
  public <T> List<T> optionalObjects(String key, Function<JsonObject, T> reader) {
    return items(key).stream().map(item -> reader.apply(of(item, "each of " + key))).toList();
  }

  /** Refuses a key that nobody has asked for, so that a misspelt one is never passed over. */
  public void refuseOtherKeys() {
    for (String key : keys()) {
      if (!asked.contains(key)) {
        throw new MalformedJson(
            Text.quoted(key)
                + " is not known here; "
                + (asked.isEmpty() ? "no key is" : "the keys are " + String.join(", ", asked)));
      }
    }
  }

  private List<?> items(String key) {
    return typed(key, List.class, "a list").<List<?>>map(list -> list).orElse(List.of());
  }

  private <T> Optional<T> typed(String key, Class<T> type, String description) {
    Optional<Object> value = value(key);
    if (value.isPresent() && !type.isInstance(value.get())) {
      throw new MalformedJson(Text.oneLine(key, 80) + " must be " + description);
    }
    return value.map(type::cast);
  }

  private static <T> T required(String key, Optional<T> value) {
    return value.orElseThrow(() -> new MalformedJson(Text.oneLine(key, 80) + " is missing"));
  }

  private static <E extends Enum<E>> E constant(String key, String name, Class<E> type) {
    return known(name, type)
        .orElseThrow(
            () ->
                new MalformedJson(
                    key
                        + " must be one of "
                        + EnumSet.allOf(type).toString().toLowerCase(Locale.ROOT)));
  }

  private static <E extends Enum<E>> Optional<E> known(String name, Class<E> type) {
    return EnumSet.allOf(type).stream()
        .filter(constant -> constant.name().equalsIgnoreCase(name))
        .findFirst();
  }
}
