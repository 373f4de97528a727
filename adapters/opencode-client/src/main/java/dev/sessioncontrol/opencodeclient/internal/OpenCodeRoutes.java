package dev.sessioncontrol.opencodeclient.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * The requests that OpenCode 1's server takes. It has two engines, behind {@code /session} and
 * {@code /api/session}. Each keeps its own messages, and neither shows or stops the other's turns.
 */
public final class OpenCodeRoutes {
  public static final HttpCall HEALTH = HttpCall.of("GET", "global", "health");
  public static final HttpCall INFO_OF_VERSION_2 = HttpCall.of("GET", "api", "info");
  static final HttpCall STATUS = HttpCall.of("GET", "session", "status");
  static final HttpCall API_STATUS = HttpCall.of("GET", "api", "session", "active");
  public static final HttpCall COMMANDS = HttpCall.of("GET", "command");
  public static final HttpCall PROVIDERS = HttpCall.of("GET", "config", "providers");

  /** Archived rows are always asked for: without that, the route also hides unarchived ones. */
  public static final HttpCall SESSIONS =
      HttpCall.of("GET", "experimental", "session").withQuery("archived", true);

  private OpenCodeRoutes() {}

  /** Names the folder in a header, which is decoded once. The query parameter is decoded twice. */
  public static HttpCall inFolder(Product product, String folder, HttpCall call) {
    return call.withHeader(
        "x-" + product.word() + "-directory", URLEncoder.encode(folder, UTF_8).replace("+", "%20"));
  }

  public static HttpCall session(String id) {
    return HttpCall.of("GET", "session", id);
  }

  public static HttpCall children(String id) {
    return HttpCall.of("GET", "session", id, "children");
  }

  /** Asks for the newest messages, which come oldest first. */
  public static HttpCall messages(String id, int limit) {
    return HttpCall.of("GET", "session", id, "message").withQuery("limit", limit);
  }

  /** Asks for the second engine's newest messages, which come newest first. */
  public static HttpCall apiMessages(String id, int limit) {
    return HttpCall.of("GET", "api", "session", id, "message").withQuery("limit", limit);
  }

  public static HttpCall create(Optional<String> title) {
    ObjectNode body = Json.object();
    title.ifPresent(given -> body.put("title", given));
    return HttpCall.of("POST", "session").withBody(body);
  }

  public static HttpCall rename(String id, String title) {
    return HttpCall.of("PATCH", "session", id).withBody(Json.object().put("title", title));
  }

  /** A time of 0 unarchives. The server ignores null, and has no other way to clear the time. */
  public static HttpCall setArchived(String id, long time) {
    return HttpCall.of("PATCH", "session", id)
        .withBody(Json.object().set("time", Json.object().put("archived", time)));
  }

  public static HttpCall delete(String id) {
    return HttpCall.of("DELETE", "session", id);
  }

  static HttpCall abort(String id) {
    return HttpCall.of("POST", "session", id, "abort").withBody(Json.object());
  }

  static HttpCall apiAbort(String id) {
    return HttpCall.of("POST", "api", "session", id, "interrupt").withBody(Json.object());
  }
}
