package dev.sessioncontrol.server.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A method that an HTTP request has named, and the params in its URL. */
record RoutedRequest(MethodEntry entry, List<Map.Entry<String, String>> urlParams) {
  static RoutedRequest route(MethodTable table, String verb, @Nullable String target)
      throws Failure {
    List<String> pathAndQuery = List.of(String.valueOf(target).split("\\?", 2));
    String path = pathAndQuery.get(0);
    List<String> segments = new ArrayList<>();
    for (String segment : path.replaceFirst("^/", "").split("/", -1)) {
      segments.add(RequestText.ofPath(segment));
    }
    List<MethodEntry> fitting = table.at(segments);
    if (fitting.isEmpty()) {
      throw Failure.noSuchMethod("There is no route " + Text.quoted(path) + ".");
    }
    MethodEntry entry =
        fitting.stream()
            .filter(each -> each.httpVerb().equals(verb))
            .findFirst()
            .orElseThrow(() -> wrongVerb(path, fitting));
    List<Map.Entry<String, String>> params =
        new ArrayList<>(entry.match(segments).orElseThrow().entrySet());
    for (String pair : (pathAndQuery.size() > 1 ? pathAndQuery.get(1) : "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        String value = parts.length > 1 ? parts[1] : "";
        params.add(Map.entry(RequestText.ofQuery(parts[0]), RequestText.ofQuery(value)));
      }
    }
    return new RoutedRequest(entry, params);
  }

  @Nullable Object run(MethodTable table, byte[] body, Memory.Share share, Presence sender)
      throws Failure {
    Map<String, @Nullable Object> params =
        MethodTable.params(body.length == 0 ? null : RequestText.json(body, share));
    for (Map.Entry<String, String> param : urlParams) {
      Object value = entry.fromUrl().apply(param.getKey(), param.getValue());
      Object other = params.put(param.getKey(), value);
      if (other != null && !other.equals(value)) {
        throw Failure.badParams(Text.quoted(param.getKey()) + " is given twice");
      }
    }
    return table.call(entry, params, sender);
  }

  private static Failure wrongVerb(String path, List<MethodEntry> fitting) {
    String verbs = fitting.stream().map(MethodEntry::httpVerb).distinct().collect(joining(" or "));
    return Failure.invalid(405, Text.quoted(path) + " takes " + verbs + ".");
  }
}
