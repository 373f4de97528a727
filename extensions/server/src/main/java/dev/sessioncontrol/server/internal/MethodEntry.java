package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the method table.
 *
 * @param fromUrl gives the value of a param from its name and its text in a URL
 * @param endsWithItsCaller whether a call is interrupted when its sender goes away. That suits one
 *     that changes nothing and may take long
 */
public record MethodEntry(
    String name,
    String httpVerb,
    String httpPath,
    BiFunction<String, String, Object> fromUrl,
    Work work,
    boolean endsWithItsCaller) {
  /** Turns params into a result that {@link JsonValues} can write. */
  public interface Work {
    @Nullable Object apply(Map<String, @Nullable Object> params);
  }

  /** Returns one of the server's own methods, whose route is its name. */
  static MethodEntry builtIn(
      String shortName, Function<JsonObject, Object> work, boolean endsWithItsCaller) {
    String name = "harness.v1." + shortName;
    return new MethodEntry(
        name,
        "POST",
        "/" + name.replace('.', '/'),
        MethodEntry::builtInFromUrl,
        params -> work.apply(JsonObject.of(params, "params")),
        endsWithItsCaller);
  }

  private static Object builtInFromUrl(String key, String text) {
    return switch (key) {
      case "limit", "timeout_ms", "up_to" ->
          text.matches("[0-9]{1,18}") ? (Object) Long.valueOf(text) : text;
      case "include_child_sessions", "stepwise", "if_changed", "keep_backup", "tools" ->
          text.matches("true|false") ? (Object) text.equals("true") : text;
      default -> text;
    };
  }

  List<String> segments() {
    return List.of(httpPath.substring(1).split("/", -1));
  }

  /** Returns the path with its variables unnamed. A fixed segment sorts before a variable. */
  String shape() {
    return httpPath.replaceAll("\\{\\w+}", "{}");
  }

  /** Returns the path's variables, if the segments fit this route. */
  Optional<Map<String, String>> match(List<String> asked) {
    List<String> own = segments();
    if (own.size() != asked.size()) {
      return Optional.empty();
    }
    Map<String, String> variables = new LinkedHashMap<>();
    for (int i = 0; i < own.size(); i++) {
      String segment = own.get(i);
      if (segment.startsWith("{")) {
        variables.put(segment.substring(1, segment.length() - 1), asked.get(i));
      } else if (!segment.equals(asked.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(variables);
  }
}
