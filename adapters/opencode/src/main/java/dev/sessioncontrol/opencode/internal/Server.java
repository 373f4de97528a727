package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpFailure;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One {@code opencode serve}, and what its answers mean. */
record Server(Http http, Endpoint endpoint) {
  private static final HttpCall HEALTH = HttpCall.of("GET", "global", "health");

  /** Returns the JSON of a successful read, or throws why there is none. */
  JsonNode read(HttpCall call, Deadline deadline) {
    return readUnlessGone(call, deadline).orElseThrow(this::notOpenCode);
  }

  /** Returns nothing only if OpenCode itself says that the session is not there. */
  Optional<JsonNode> readUnlessGone(HttpCall call, Deadline deadline) {
    return reply(call, deadline).map(HttpReply::json);
  }

  /** Does as {@link #readUnlessGone}, and keeps the headers. */
  Optional<HttpReply> reply(HttpCall call, Deadline deadline) {
    HttpReply reply = send(call, deadline);
    if (reply.isJsonSuccess()) {
      return Optional.of(reply);
    }
    if (isGone(reply)) {
      return Optional.empty();
    }
    refuseVersion2(reply, deadline);
    throw failure(reply, Reason.STORE_UNREADABLE);
  }

  /** Sends a change. */
  Receipt change(HttpCall call, Deadline deadline) {
    HttpReply reply;
    try {
      reply = http.send(endpoint, call, deadline);
    } catch (HttpFailure e) {
      return e.toReceipt();
    }
    if (reply.isJsonSuccess()) {
      String created = call.method().equals("POST") ? Json.text(reply.json().path("id")) : null;
      return Receipt.ok(created == null ? null : StoredSession.ref(created));
    }
    SessionControlException failure = failure(reply, Reason.DOOR_FAILED);
    // A proxy's own 502 or 504 says nothing of what the server behind it did.
    boolean answeredByProxy = reply.status() > 500 && !reply.json().has("name");
    return answeredByProxy
        ? Receipt.lost(failure)
        : Receipt.refused(failure.reason(), failure.getMessage());
  }

  /** Sends a request that is answered with no content. */
  void tell(HttpCall call, Deadline deadline) {
    HttpReply reply = send(call, deadline);
    if (reply.status() != 204) {
      throw failure(reply, Reason.DOOR_FAILED);
    }
  }

  @Nullable String version(Deadline deadline) {
    return Json.text(read(HEALTH, deadline).path("version"));
  }

  /** Does as {@link #version}, and gives nothing for a server that lacks the route. */
  Optional<Version> versionIfTold(Deadline deadline) {
    HttpReply reply = send(HEALTH, deadline);
    refuseVersion2(reply, deadline);
    if (reply.status() != 200 && reply.status() != 404) {
      throw failure(reply, Reason.STORE_UNREADABLE);
    }
    return Version.find(reply.json().path("version").asText());
  }

  String narrate(HttpCall call) {
    return call.narrate(endpoint.url(call.path(), call.query()));
  }

  SessionControlException notOpenCode() {
    return SessionControlException.of(
        Reason.DOOR_FAILED, endpoint + " does not answer as OpenCode does. Check baseUrl.");
  }

  private HttpReply send(HttpCall call, Deadline deadline) {
    try {
      return http.send(endpoint, call, deadline);
    } catch (HttpFailure e) {
      throw e.why();
    }
  }

  /**
   * OpenCode 2 answers version 1's routes with its web page, and names itself on one of its own.
   */
  private void refuseVersion2(HttpReply reply, Deadline deadline) {
    if (reply.status() != 200 || reply.isJsonSuccess()) {
      return;
    }
    Optional<Version> later =
        Version.find(
                send(HttpCall.of("GET", "api", "info"), deadline).json().path("version").asText())
            .filter(version -> version.major() > 1);
    if (later.isPresent()) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE,
          endpoint
              + " is OpenCode "
              + later.get()
              + ", and this library works only with version 1. Use OpenCode itself, or a later"
              + " release of this library.");
    }
  }

  private static boolean isGone(HttpReply reply) {
    return reply.status() == 404
        && (reply.json().path("name").asText().equals("NotFoundError")
            || reply.json().path("_tag").asText().equals("SessionNotFoundError"));
  }

  private SessionControlException failure(HttpReply reply, Reason ofOpenCode) {
    if (reply.status() == 401 || reply.status() == 403) {
      return SessionControlException.of(
          Reason.UNAUTHORIZED, endpoint + " answered " + reply.status() + ". " + credentialsHint());
    }
    String name = reply.json().path("name").asText();
    if (name.isEmpty()) {
      return SessionControlException.of(
          Reason.DOOR_FAILED,
          endpoint
              + " answered "
              + reply.status()
              + " with "
              + (reply.contentType().isEmpty()
                  ? "no content type"
                  : endpoint.excerpt(reply.contentType()))
              + ", which is not an answer of OpenCode's API. Check baseUrl and OpenCode's"
              + " version.");
    }
    // The errors of a configuration quote its text.
    String detail =
        name.startsWith("Config")
            ? "Mend the opencode.json of the session's folder, or the global one."
            : endpoint.excerpt(reply.json().at("/data/message").asText());
    return SessionControlException.of(
        ofOpenCode,
        ("OpenCode answered " + reply.status() + " " + endpoint.excerpt(name) + ". " + detail)
            .strip());
  }

  private String credentialsHint() {
    return endpoint
        .credentials()
        .map(
            given ->
                given.username().isPresent()
                    ? "Check the user name and the password."
                    : "Check the token. OpenCode itself takes only Basic credentials; a token is"
                        + " for a proxy before it.")
        .orElse(
            "Give credentials, or set OPENCODE_SERVER_PASSWORD. That is sent only to the configured"
                + " endpoint, or with none to loopback.");
  }
}
