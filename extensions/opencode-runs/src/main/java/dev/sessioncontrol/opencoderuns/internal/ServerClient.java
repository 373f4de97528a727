package dev.sessioncontrol.opencoderuns.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpFailure;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The routes of {@code opencode serve} that runs need. */
record ServerClient(Http http, Endpoint endpoint) {
  /** Returns the server's version, or nothing if no connection to it can be made. */
  Optional<String> version(Deadline deadline) {
    HttpReply reply;
    try {
      reply = http.send(endpoint, HttpCall.of("GET", "global", "health"), deadline);
    } catch (HttpFailure e) {
      if (e.why().reason() == Reason.UNREACHABLE
          && e.toReceipt().status() == Receipt.Status.NOT_SENT) {
        return Optional.empty();
      }
      throw e.why();
    }
    if (reply.status() == 200 && !reply.isJsonSuccess()) {
      // OpenCode 2 answers with its web page, and names itself on a route of its own.
      OpenCodeVersions.checkSupported(
          endpoint.toString(),
          Version.find(
              reply(HttpCall.of("GET", "api", "info"), deadline).json().path("version").asText()));
    }
    JsonNode health = success(reply);
    String version = Json.text(health.path("version"));
    if (version == null || !health.path("healthy").booleanValue()) {
      throw notOpenCode();
    }
    return Optional.of(endpoint.excerpt(version));
  }

  /** The driver would fail on either with an error that names nothing. */
  void checkKnows(Path dir, String command, String model, Deadline deadline) {
    List<String> commands = new ArrayList<>();
    send(in(dir, "GET", "command"), deadline)
        .forEach(each -> commands.add(each.path("name").asText()));
    if (!commands.contains(command)) {
      throw Checks.badArgument(
          "OpenCode has no command "
              + Text.quoted(command)
              + " in "
              + dir
              + ". It has "
              + endpoint.excerpt(String.join(", ", commands))
              + ".");
    }
    for (JsonNode provider :
        send(in(dir, "GET", "config", "providers"), deadline).path("providers")) {
      String prefix = provider.path("id").asText() + "/";
      if (model.startsWith(prefix)
          && provider.path("models").has(model.substring(prefix.length()))) {
        return;
      }
    }
    throw Checks.badArgument(
        "OpenCode has no model "
            + Text.quoted(model)
            + ". `opencode models` lists those that it has.");
  }

  /** Makes a conversation, reads it back, and returns its id. */
  String create(Path dir, String title, Deadline deadline) {
    HttpReply reply;
    try {
      reply =
          http.send(
              endpoint,
              in(dir, "POST", "session").withBody(Json.object().put("title", title)),
              deadline);
    } catch (HttpFailure e) {
      throw e.toReceipt().status() == Receipt.Status.NOT_SENT
          ? e.why()
          : Failures.after(e.why(), Effect.UNKNOWN, "An empty conversation may have been made.");
    }
    JsonNode created = success(reply);
    try {
      String id = id(created);
      if (!session(id, deadline)
          .map(stored -> stored.path("directory").asText())
          .equals(Optional.of(dir.toString()))) {
        throw SessionControlException.of(
            Reason.NOT_VERIFIED,
            "OpenCode does not show its new conversation " + id + " in " + dir + ".");
      }
      return id;
    } catch (SessionControlException e) {
      throw Failures.after(e, Effect.UNKNOWN, "An empty conversation may have been made.");
    }
  }

  /** Returns nothing only if OpenCode itself says that the conversation is not there. */
  Optional<JsonNode> session(String id, Deadline deadline) {
    return unlessGone(HttpCall.of("GET", "session", id), deadline);
  }

  /** Returns the ids of the busy conversations. The server answers for one folder at a time. */
  Set<String> busy(Path dir, Deadline deadline) {
    JsonNode statuses = send(in(dir, "GET", "session", "status"), deadline);
    if (!statuses.isObject()) {
      throw notOpenCode();
    }
    return Stream.concat(
            statuses.properties().stream()
                .filter(status -> !status.getValue().path("type").asText().equals("idle"))
                .map(Map.Entry::getKey),
            busyThroughApi(deadline).stream())
        .collect(Collectors.toSet());
  }

  /**
   * Another client may prompt a run through a second engine, whose turns the first does not show.
   */
  private List<String> busyThroughApi(Deadline deadline) {
    return version(deadline).filter(OpenCodeVersions::hasApi).isEmpty()
        ? List.of()
        : send(HttpCall.of("GET", "api", "session", "active"), deadline)
            .path("data")
            .propertyStream()
            .map(Map.Entry::getKey)
            .toList();
  }

  /** Returns a conversation's id and those of its descendants, parents first. */
  List<String> family(String id, Deadline deadline) {
    List<String> family = new ArrayList<>(List.of(id));
    for (int next = 0; next < family.size(); next++) {
      unlessGone(HttpCall.of("GET", "session", family.get(next), "children"), deadline).stream()
          .flatMap(JsonNode::valueStream)
          .map(this::id)
          .filter(child -> !family.contains(child))
          .forEach(family::add);
    }
    return family;
  }

  /**
   * Returns the newest message's {@code info} and {@code parts}, or a missing node if there is
   * none.
   */
  JsonNode newestMessage(String id, Deadline deadline) {
    return send(HttpCall.of("GET", "session", id, "message").withQuery("limit", 1), deadline)
        .path(0);
  }

  /** The answer is true whatever happened. The folder reaches a turn whose conversation is gone. */
  void abort(String id, Path dir, Deadline deadline) {
    send(in(dir, "POST", "session", id, "abort").withBody(Json.object()), deadline);
    if (busyThroughApi(deadline).contains(id)) {
      reply(
          HttpCall.of("POST", "api", "session", id, "interrupt").withBody(Json.object()), deadline);
    }
  }

  /** Names the folder in a header, which is decoded once. The query parameter is decoded twice. */
  private static HttpCall in(Path dir, String method, String... path) {
    return HttpCall.of(method, path)
        .withHeader(
            "x-opencode-directory", URLEncoder.encode(dir.toString(), UTF_8).replace("+", "%20"));
  }

  private String id(JsonNode session) {
    String id = session.path("id").asText();
    if (!SavedRun.SESSION_ID.matcher(id).matches()) {
      throw notOpenCode();
    }
    return id;
  }

  private JsonNode send(HttpCall call, Deadline deadline) {
    return success(reply(call, deadline));
  }

  private Optional<JsonNode> unlessGone(HttpCall call, Deadline deadline) {
    HttpReply reply = reply(call, deadline);
    return reply.status() == 404 && reply.json().path("name").asText().equals("NotFoundError")
        ? Optional.empty()
        : Optional.of(success(reply));
  }

  private HttpReply reply(HttpCall call, Deadline deadline) {
    try {
      return http.send(endpoint, call, deadline);
    } catch (HttpFailure e) {
      throw e.why();
    }
  }

  private JsonNode success(HttpReply reply) {
    if (reply.isJsonSuccess()) {
      return reply.json();
    }
    if (reply.status() == 401 || reply.status() == 403) {
      throw SessionControlException.of(
          Reason.UNAUTHORIZED,
          endpoint
              + " answered "
              + reply.status()
              + ". Set "
              + Settings.PASSWORD_VARIABLE
              + " and OPENCODE_SERVER_USERNAME as they were when it was started.");
    }
    String name = reply.json().path("name").asText();
    if (name.isEmpty()) {
      throw notOpenCode();
    }
    // The errors of a configuration quote its text.
    String detail =
        name.startsWith("Config")
            ? "Mend the opencode.json of the run's folder, or the global one."
            : endpoint.excerpt(reply.json().at("/data/message").asText());
    throw SessionControlException.of(
        Reason.DOOR_FAILED,
        ("OpenCode answered " + reply.status() + " " + endpoint.excerpt(name) + ". " + detail)
            .strip());
  }

  private SessionControlException notOpenCode() {
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        endpoint + " does not answer as OpenCode does. Another program may have that port.");
  }
}
