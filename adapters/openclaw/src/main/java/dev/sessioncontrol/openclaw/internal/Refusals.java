package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.util.regex.Pattern;

/** Gives the gateway's errors a reason and a next step. */
final class Refusals {
  private static final Pattern NOT_LET_IN =
      Pattern.compile("AUTH_.*|DEVICE_.*|PAIRING_.*|MISSING_SCOPE");

  private Refusals() {}

  /**
   * Describes an error.
   *
   * @param otherwise the reason for one that is not known here
   */
  static SessionControlException describe(
      GatewayAddress address, String method, JsonNode error, Reason otherwise) {
    String words = error.path("message").asText("no reason given");
    String excerpt = address.endpoint().excerpt(words).replaceFirst("\\.$", "");
    String said = "refused " + method + ": " + excerpt + ".";
    if (NOT_LET_IN.matcher(error.at("/details/code").asText()).matches()) {
      return address.failure(
          Reason.UNAUTHORIZED, said + " Give the gateway's own token or password as credentials.");
    }
    if (error.at("/details/reason").asText().equals("session-changed")) {
      return address.failure(
          Reason.STALE, said + " Another conversation may have this key now: list again.");
    }
    if (method.equals("connect") && error.path("code").asText().equals("UNAVAILABLE")) {
      return address.failure(Reason.UNREACHABLE, said + " Try again when it is ready.");
    }
    return address.failure(
        otherwise, said + (words.contains("main session") ? " Reset it instead." : ""));
  }
}
