package dev.sessioncontrol.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A method that an HTTP request has named, and the params in its URL. */
record HttpCall(Endpoint endpoint, List<Map.Entry<String, String>> urlParams) {
  static HttpCall route(MethodTable table, String verb, @Nullable String target) throws Failure {
    List<String> pathAndQuery = List.of(String.valueOf(target).split("\\?", 2));
    String path = pathAndQuery.get(0);
    List<String> segments = new ArrayList<>();
    for (String segment : path.replaceFirst("^/", "").split("/", -1)) {
      segments.add(decode(segment.replace("+", "%2B")));
    }
    List<Endpoint> fitting = table.at(segments);
    if (fitting.isEmpty()) {
      throw Failure.noSuchMethod("There is no route " + Text.quoted(path) + ".");
    }
    Endpoint endpoint =
        fitting.stream()
            .filter(each -> each.httpVerb().equals(verb))
            .findFirst()
            .orElseThrow(() -> wrongVerb(path, fitting));
    List<Map.Entry<String, String>> params =
        new ArrayList<>(endpoint.match(segments).orElseThrow().entrySet());
    for (String pair : (pathAndQuery.size() > 1 ? pathAndQuery.get(1) : "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        params.add(Map.entry(decode(parts[0]), parts.length > 1 ? decode(parts[1]) : ""));
      }
    }
    return new HttpCall(endpoint, params);
  }

  JsonValues.Written run(byte[] body) throws Failure {
    Map<String, @Nullable Object> params;
    try {
      params = MethodTable.params(body.length == 0 ? null : JsonValues.parse(body));
    } catch (MalformedJson e) {
      throw Failure.unreadable(e);
    }
    for (Map.Entry<String, String> param : urlParams) {
      Object value = endpoint.fromUrl().apply(param.getKey(), param.getValue());
      Object other = params.put(param.getKey(), value);
      if (other != null && !other.equals(value)) {
        throw Failure.badParams(Text.quoted(param.getKey()) + " is given twice");
      }
    }
    return MethodTable.call(endpoint, params);
  }

  private static Failure wrongVerb(String path, List<Endpoint> fitting) {
    String verbs = fitting.stream().map(Endpoint::httpVerb).distinct().collect(joining(" or "));
    return Failure.invalid(405, Text.quoted(path) + " takes " + verbs + ".");
  }

  private static String decode(String text) throws Failure {
    if (text.chars().anyMatch(character -> character > '~')) {
      throw Failure.badParams("text beyond ASCII must be percent-encoded in a URL");
    }
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw Failure.badParams("the URL has a broken percent escape");
    }
  }
}
