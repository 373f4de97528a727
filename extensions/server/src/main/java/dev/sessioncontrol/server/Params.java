package dev.sessioncontrol.server;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;

/**
 * The checked params of one call. Asking for one that was not declared with that type, or for an
 * absent one as if it were required, is a bug in the handler and throws.
 */
public final class Params {
  private final Map<String, ParamType> types;
  private final Map<String, Object> values;

  Params(Map<String, ParamType> types, Map<String, Object> values) {
    this.types = types;
    this.values = values;
  }

  /** Returns a required {@link ParamType#TEXT} param. */
  public String text(String name) {
    return optionalText(name).orElseThrow();
  }

  /** Returns a {@link ParamType#TEXT} param, or nothing if the caller left it out. */
  public Optional<String> optionalText(String name) {
    return value(name, ParamType.TEXT).map(String.class::cast);
  }

  /** Returns a required {@link ParamType#INTEGER} param. */
  public long integer(String name) {
    return optionalInteger(name).orElseThrow();
  }

  /** Returns a {@link ParamType#INTEGER} param, or nothing if the caller left it out. */
  public OptionalLong optionalInteger(String name) {
    return value(name, ParamType.INTEGER)
        .map(number -> OptionalLong.of(((Number) number).longValue()))
        .orElse(OptionalLong.empty());
  }

  /** Returns a boolean param, which is false when absent. */
  public boolean flag(String name) {
    return value(name, ParamType.BOOLEAN).map(Boolean.class::cast).orElse(false);
  }

  /** Returns a {@link ParamType#JSON} param, which a handler may put into a result as it is. */
  public Optional<Object> json(String name) {
    return value(name, ParamType.JSON);
  }

  private Optional<Object> value(String name, ParamType type) {
    if (types.get(name) != type) {
      throw new IllegalArgumentException(name + " was not declared as " + type + ".");
    }
    return Optional.ofNullable(values.get(name));
  }

  /** Leaves out the values. */
  @Override
  public String toString() {
    return "Params" + new TreeSet<>(values.keySet());
  }
}
