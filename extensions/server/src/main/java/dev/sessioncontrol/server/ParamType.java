package dev.sessioncontrol.server;

import java.math.BigInteger;

/** The JSON type of a param. Text in a URL is read as this type; nothing else is converted. */
public enum ParamType {
  TEXT("a string"),
  /** A whole number that fits a {@code long}. */
  INTEGER("an integer"),
  BOOLEAN("true or false"),
  /** Any value, as maps, lists, strings, numbers and booleans. */
  JSON("a JSON value");

  private final String description;

  ParamType(String description) {
    this.description = description;
  }

  Object checked(String key, Object value) {
    boolean fits =
        switch (this) {
          case TEXT -> value instanceof String;
          case INTEGER -> value instanceof Long || value instanceof Integer;
          case BOOLEAN -> value instanceof Boolean;
          case JSON -> true;
        };
    if (!fits) {
      throw MethodException.badParams(key + " must be " + description);
    }
    return value;
  }

  Object fromUrl(String text) {
    if (this == INTEGER && text.matches("-?[0-9]{1,19}")) {
      BigInteger number = new BigInteger(text);
      return number.bitLength() < Long.SIZE ? (Object) number.longValue() : text;
    }
    return this == BOOLEAN && text.matches("true|false") ? (Object) text.equals("true") : text;
  }
}
