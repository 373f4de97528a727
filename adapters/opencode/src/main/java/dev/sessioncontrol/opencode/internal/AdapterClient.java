package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The client of a server, with advice for one who gives a baseUrl and credentials. */
final class AdapterClient extends AbstractOpenCodeClient {
  AdapterClient(Product product, Http http, Endpoint endpoint) {
    super(product, http, endpoint, "session", Reason.STORE_UNREADABLE);
  }

  /** Returns the server's generation, which is asked for once. */
  Generation generation(Deadline deadline) {
    Optional<Version> version = version(deadline);
    return Generation.of(product, version).orElseThrow(() -> unknownServer(version));
  }

  /** Returns the version as the server spells it, or throws why it does not answer. */
  @Nullable String statedVersion(Deadline deadline) {
    return Json.text(read(generation(deadline).routes().about(), deadline).path("version"));
  }

  /** Returns the elements of what must be an array. */
  Stream<JsonNode> elements(JsonNode array) {
    if (!array.isArray()) {
      throw notOpenCode();
    }
    return array.valueStream();
  }

  @Override
  protected String credentialsHint() {
    return endpoint
        .credentials()
        .map(
            given ->
                given.username().isPresent()
                    ? "Check the user name and the password."
                    : "Check the token. %s itself takes only Basic credentials; a token is for a proxy before it."
                        .formatted(product))
        .orElse(
            "Give credentials, or set %s. That is sent only to the configured endpoint, or with none to loopback."
                .formatted(String.join(" or ", new ServerLogin(product).passwordVariables())));
  }

  @Override
  protected String addressHint() {
    return "Check baseUrl.";
  }

  @Override
  protected boolean worksWith(Version version) {
    return Generation.of(product, Optional.of(version)).isPresent();
  }

  @Override
  protected SessionControlException laterServer(Version version) {
    return unknownServer(Optional.of(version));
  }

  private SessionControlException unknownServer(Optional<Version> version) {
    return Generation.unknown(product, Reason.STORE_UNREADABLE, endpoint, version);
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
            + ", which is not an answer of %s's API. Check baseUrl and %<s's version."
                .formatted(product));
  }
}
