package dev.sessioncontrol.opencodeclient.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.nio.file.Path;
import java.util.Optional;

/** The requests that only OpenCode 2's server takes. Its results come in {@code data}. */
public final class OpenCodeRoutes2 {
  public static final HttpCall SESSIONS = HttpCall.of("GET", "api", "session");
  public static final HttpCall UPGRADE =
      HttpCall.of("GET", "api", "experimental", "migration", "v1");
  public static final HttpCall COMMANDS = HttpCall.of("GET", "api", "command");
  public static final HttpCall MODELS = HttpCall.of("GET", "api", "model");
  public static final HttpCall PLUGINS = HttpCall.of("GET", "api", "plugin");

  /** Asks for the permission requests of a folder that nobody has answered. */
  public static final HttpCall PERMISSIONS = HttpCall.of("GET", "api", "permission", "request");

  private OpenCodeRoutes2() {}

  public static HttpCall byId(String method, String id) {
    return HttpCall.of(method, "api", "session", id);
  }

  /** Asks for a new session. Its model, if it is given one, is spelled {@code provider/model}. */
  public static HttpCall create(
      Optional<String> title, Optional<Path> folder, Optional<String> model) {
    ObjectNode body = Json.object();
    title.ifPresent(given -> body.put("title", given));
    folder.ifPresent(given -> body.putObject("location").put("directory", given.toString()));
    model
        .map(given -> given.split("/", 2))
        .ifPresent(name -> body.putObject("model").put("providerID", name[0]).put("id", name[1]));
    return HttpCall.of("POST", "api", "session").withBody(body);
  }

  public static HttpCall command(String id, String name, String text) {
    return HttpCall.of("POST", "api", "session", id, "command")
        .withBody(Json.object().put("name", name).put("text", text));
  }
}
