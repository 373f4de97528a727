package dev.sessioncontrol.support.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a query. A column that this version of the harness lacks reads as NULL. */
public record SqlRow(Path file, Map<String, Object> values) {

  /** Returns the text, or {@code null} if it is NULL or empty. */
  public @Nullable String text(String column) {
    return values.get(column) instanceof String text && !text.isEmpty() ? text : null;
  }

  public String textOrEmpty(String column) {
    return values.get(column) instanceof String text ? text : "";
  }

  /** Returns the value that the text spells, or a missing node if it is NULL or not JSON. */
  public JsonNode json(String column) {
    return Json.parse(textOrEmpty(column));
  }

  /** Returns a BLOB, which is empty if it is NULL. */
  public byte[] bytes(String column) {
    return values.get(column) instanceof byte[] bytes ? bytes : new byte[0];
  }

  public String requireText(String column) {
    String text = text(column);
    if (text == null) {
      throw StoreErrors.unreadable(file, "a row has no " + column, null);
    }
    return text;
  }

  /** Returns a time that is stored in epoch milliseconds. */
  public @Nullable Instant time(String column) {
    return values.get(column) instanceof Number millis
        ? Instant.ofEpochMilli(millis.longValue())
        : null;
  }

  /** Returns the number, or 0 if it is NULL. */
  public long number(String column) {
    return values.get(column) instanceof Number number ? number.longValue() : 0;
  }

  /** Returns whether the column holds a number other than 0. */
  public boolean flag(String column) {
    return values.get(column) instanceof Number number && number.doubleValue() != 0;
  }

  public boolean has(String column) {
    return values.containsKey(column);
  }
}
