package dev.sessioncontrol.openclaw.internal;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.support.internal.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway says of itself when it lets a client in.
 *
 * @param stateFolder where it keeps its conversations, as its own machine spells that
 */
record Hello(String version, Set<String> methods, @Nullable String stateFolder) {
  // Up to here the methods are listed, but a patch or a reset takes no expected session id.
  private static final Version LAST_UNGUARDED = new Version(2026, 7, 1);

  static Hello of(JsonNode payload) {
    return new Hello(
        Text.oneLine(payload.at("/server/version").asText("of unknown version"), 40),
        payload.at("/features/methods").valueStream().map(JsonNode::asText).collect(toSet()),
        Json.text(payload.at("/snapshot/stateDir")));
  }

  /** Refuses a verb that this gateway cannot do to a conversation which is there. */
  void checkCanDo(SessionVerb verb) {
    checkOffers(GatewayCall.method(verb));
    if (Version.find(version).filter(found -> !LAST_UNGUARDED.isBefore(found)).isPresent()) {
      throw tooOld("is too old for " + verb.wireName());
    }
  }

  void checkOffers(String method) {
    if (!methods.contains(method)) {
      throw tooOld("does not offer " + method);
    }
  }

  SessionControlException tooOld(String lack) {
    return SessionControlException.of(
        Reason.TOO_OLD,
        "The gateway runs OpenClaw " + version + ", which " + lack + ". Update OpenClaw.");
  }
}
