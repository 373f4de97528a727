package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.HarnessId;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object to be written, with its keys in the order in which they were added. JSON is
 * composed from these, never from text, and {@link JsonValues#write} writes the whole of it.
 *
 * <p>A value is unset if it is null or an empty {@link Optional}. A time, a path, a URL or an id is
 * kept as its text.
 */
public final class JsonMap extends LinkedHashMap<String, @Nullable Object> {
  private static final long serialVersionUID = 1L;

  /** Starts an object, as {@link #with} adds to it. */
  public static JsonMap of(String key, @Nullable Object value) {
    return new JsonMap().with(key, value);
  }

  /** Adds a member, unless its value is unset. */
  public JsonMap with(String key, @Nullable Object value) {
    return plain(value) == null ? this : withOrNull(key, value);
  }

  /** Adds a member, which is {@code null} if its value is unset. */
  public JsonMap withOrNull(String key, @Nullable Object value) {
    put(key, plain(value));
    return this;
  }

  public JsonMap withAll(JsonMap members) {
    putAll(members);
    return this;
  }

  /** Adds a list whose items are converted as they are written, so a long one takes no memory. */
  public <T> JsonMap withEach(String key, List<T> items, Function<T, Object> toJson) {
    return with(
        key,
        new AbstractList<Object>() {
          @Override
          public Object get(int index) {
            return toJson.apply(items.get(index));
          }

          @Override
          public int size() {
            return items.size();
          }
        });
  }

  /** Does as {@link #withEach}, unless there are no items. */
  public <T> JsonMap withAny(String key, List<T> items, Function<T, Object> toJson) {
    return items.isEmpty() ? this : withEach(key, items, toJson);
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return plain(optional.orElse(null));
    }
    if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    }
    if (value instanceof HarnessId harness) {
      return harness.value();
    }
    return value instanceof Instant
            || value instanceof Path
            || value instanceof URI
            || value instanceof UUID
        ? value.toString()
        : value;
  }
}
