package dev.sessioncontrol.support.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to a route of an {@link Endpoint}.
 *
 * @param content writes JSON that is too long to hold, in place of a body
 */
public record HttpCall(
    String method,
    List<String> path,
    Map<String, String> query,
    Map<String, String> headers,
    @Nullable JsonNode body,
    StateFiles.@Nullable Content content,
    @Nullable AnswerParser parser) {

  /** Parses a successful answer as it arrives, and so decides how much of it is held. */
  public interface AnswerParser {
    JsonNode parse(InputStream answer) throws IOException;
  }

  public static HttpCall of(String method, String... path) {
    return new HttpCall(method, List.of(path), Map.of(), Map.of(), null, null, null);
  }

  public HttpCall withQuery(String name, Object value) {
    return new HttpCall(
        method, path, with(query, name, value.toString()), headers, body, content, parser);
  }

  public HttpCall withHeader(String name, String value) {
    return new HttpCall(method, path, query, with(headers, name, value), body, content, parser);
  }

  public HttpCall withBody(JsonNode json) {
    return new HttpCall(method, path, query, headers, json, null, parser);
  }

  public HttpCall withContent(StateFiles.Content json) {
    return new HttpCall(method, path, query, headers, null, json, parser);
  }

  /** Returns the call for an answer of any length. Without a parser, a long one is refused. */
  public HttpCall withParser(AnswerParser given) {
    return new HttpCall(method, path, query, headers, body, content, given);
  }

  /** Returns {@code METHOD url body}, given the URL. */
  public String narrate(String url) {
    return method + " " + url + (body == null ? "" : " " + Json.write(body));
  }

  private static Map<String, String> with(Map<String, String> map, String name, String value) {
    Map<String, String> more = new HashMap<>(map);
    more.put(name, value);
    return Map.copyOf(more);
  }

  /** Leaves out the headers, which may hold a secret. */
  @Override
  public String toString() {
    return method + " /" + String.join("/", path);
  }
}
