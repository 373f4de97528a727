package dev.sessioncontrol.hermes.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpFailure;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * One profile of a running {@code hermes dashboard}, and what its answers mean.
 *
 * @param profile sent with every request; without it the dashboard takes the one it was started in
 */
record Dashboard(Http http, Endpoint endpoint, String profile) {
  static final String TOKEN_VARIABLE = "HERMES_DASHBOARD_SESSION_TOKEN";

  private static final HttpCall IMPORT = HttpCall.of("POST", "api", "sessions", "import");

  private record Release(Optional<String> version) {}

  /** Returns the JSON of a read, or nothing if Hermes itself says that the session is not there. */
  Optional<JsonNode> read(HttpCall call, Deadline deadline) {
    try {
      HttpReply reply = http.send(endpoint, call.withQuery("profile", profile), deadline);
      if (isGone(reply)) {
        return Optional.empty();
      }
      if (!reply.isJsonSuccess()) {
        throw failure(reply, Reason.STORE_UNREADABLE);
      }
      return Optional.of(reply.json());
    } catch (HttpFailure e) {
      throw e.why();
    }
  }

  /** Returns the version of the Hermes that serves the dashboard, or nothing if it will not say. */
  Optional<String> version(Deadline deadline) {
    try {
      return read(HttpCall.of("GET", "api", "status"), deadline)
          .flatMap(status -> Version.find(status.path("version").asText()))
          .map(Version::toString);
    } catch (SessionControlException e) {
      return Optional.empty();
    }
  }

  /** Does the same once for a batch. */
  Optional<String> version(Batch batch, Deadline deadline) {
    return batch
        .once(Release.class, endpoint.toString(), () -> new Release(version(deadline)))
        .version();
  }

  /** Refuses a dashboard whose profile is not this folder. */
  void checkServes(Path folder, Deadline deadline) {
    JsonNode profiles =
        read(HttpCall.of("GET", "api", "profiles"), deadline)
            .map(answer -> answer.path("profiles"))
            .filter(JsonNode::isArray)
            .orElseThrow(this::notHermes);
    boolean serves =
        profiles
            .valueStream()
            .filter(served -> served.path("name").asText().equalsIgnoreCase(profile))
            .map(served -> Checks.path("The dashboard's home", served.path("path").asText()))
            .anyMatch(path -> Folders.real(path).equals(Folders.real(folder)));
    if (!serves) {
      throw Checks.badArgument(
          endpoint + " does not serve " + folder + ". Give the baseUrl of a dashboard that does.");
    }
  }

  /** Returns an import in words, which leave out the conversation. */
  String narrateImport() {
    return "POST %s, into the profile %s".formatted(endpoint.url(IMPORT.path(), Map.of()), profile);
  }

  /** Imports one session with its messages, in one transaction. An id that is there is skipped. */
  Receipt importSession(ObjectNode session, Deadline deadline) {
    try {
      HttpReply reply =
          http.send(endpoint, IMPORT.withContent(out -> writeImport(session, out)), deadline);
      String rejection = Json.text(reply.json().at("/detail/errors/0/error"));
      return rejection == null
          ? receipt(reply)
          : Receipt.refused(
              Reason.DOOR_FAILED, "Hermes's import refused: " + endpoint.excerpt(rejection) + ".");
    } catch (HttpFailure e) {
      return e.toReceipt();
    }
  }

  /** Writes a message at a time, since the text of a whole session would take much memory. */
  private void writeImport(ObjectNode session, OutputStream out) throws IOException {
    ObjectNode body = Json.object().put("profile", profile);
    body.putArray("sessions").addObject().<ObjectNode>setAll(session).remove("messages");
    String start = Json.write(body);
    out.write(start.substring(0, start.length() - "}]}".length()).getBytes(UTF_8));
    out.write(",\"messages\":[".getBytes(UTF_8));
    String separator = "";
    for (JsonNode message : session.path("messages")) {
      out.write((separator + Json.write(message)).getBytes(UTF_8));
      separator = ",";
    }
    out.write("]}]}".getBytes(UTF_8));
  }

  /** Returns the door that sets or clears a conversation's archived flag. */
  Door archiveDoor(String id, boolean archived) {
    HttpCall call =
        HttpCall.of("PATCH", "api", "sessions", id)
            .withBody(Json.object().put("archived", archived).put("profile", profile));
    return http.door(endpoint, call, this::receipt);
  }

  private Receipt receipt(HttpReply reply) {
    if (reply.isJsonSuccess()) {
      return Receipt.ok();
    }
    SessionControlException failure = failure(reply, Reason.DOOR_FAILED);
    // Only a proxy answers above 500, and it cannot know what Hermes did.
    return reply.status() > 500
        ? Receipt.lost(failure)
        : Receipt.refused(failure.reason(), failure.getMessage());
  }

  SessionControlException notHermes() {
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        endpoint + " does not answer as Hermes's dashboard does. Check baseUrl.");
  }

  /** An unknown route is a 404 too, so the words count. */
  private boolean isGone(HttpReply reply) {
    String detail = reply.json().path("detail").asText();
    return reply.status() == 404
        && (detail.equals("Session not found")
            || detail.equals("Profile '" + profile + "' does not exist."));
  }

  private SessionControlException failure(HttpReply reply, Reason ofServerError) {
    String answered = endpoint + " answered " + reply.status();
    if (reply.status() == 401 || reply.status() == 403) {
      return SessionControlException.of(
          Reason.UNAUTHORIZED,
          answered
              + ". Give, as a bearer token, the "
              + TOKEN_VARIABLE
              + " that the dashboard was started with.");
    }
    if (reply.status() == 500) {
      return SessionControlException.of(
          ofServerError,
          answered + ". Its log says why; `hermes sessions repair` mends a damaged state.db.");
    }
    if (reply.status() > 500) {
      return SessionControlException.of(
          Reason.UNREACHABLE, answered + ". Check that the dashboard behind it is running.");
    }
    String detail = Json.text(reply.json().path("detail"));
    return detail == null
        ? notHermes()
        : SessionControlException.of(
            Reason.DOOR_FAILED,
            answered + " (" + endpoint.excerpt(detail) + "). Check baseUrl and Hermes's version.");
  }
}
