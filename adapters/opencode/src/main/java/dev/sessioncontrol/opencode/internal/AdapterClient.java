package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpReply;

/** The client of a server, with advice for one who gives a baseUrl and credentials. */
final class AdapterClient extends AbstractOpenCodeClient {
  AdapterClient(Http http, Endpoint endpoint) {
    super(http, endpoint, "session", Reason.STORE_UNREADABLE);
  }

  @Override
  protected String credentialsHint() {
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

  @Override
  protected String addressHint() {
    return "Check baseUrl.";
  }

  @Override
  protected SessionControlException laterServer(Version version) {
    return SessionControlException.of(
        Reason.STORE_UNREADABLE,
        endpoint
            + " is OpenCode "
            + version
            + ", and this library works only with version 1. Use OpenCode itself, or a later"
            + " release of this library.");
  }

  @Override
  protected SessionControlException foreignReply(HttpReply reply) {
    String type = reply.contentType();
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        endpoint
            + " answered "
            + reply.status()
            + " with "
            + (type.isEmpty() ? "no content type" : endpoint.excerpt(type))
            + ", which is not an answer of OpenCode's API. Check baseUrl and OpenCode's version.");
  }
}
