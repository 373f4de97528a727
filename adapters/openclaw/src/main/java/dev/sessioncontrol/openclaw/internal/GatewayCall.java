package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.util.Optional;

/** One request to the gateway. */
record GatewayCall(String method, ObjectNode params) {
  /** Returns the request that does a verb to a conversation, unless another has its key by now. */
  static GatewayCall change(SessionVerb verb, SessionMutation mutation, String sessionId) {
    ObjectNode params = SessionKeys.params("key", mutation.ref().orElseThrow());
    switch (verb) {
      case NEW, RESET -> params.put("reason", verb.wireName());
      case ARCHIVE, UNARCHIVE -> params.put("archived", verb == SessionVerb.ARCHIVE);
      case RENAME -> params.put("label", mutation.title().orElseThrow());
      case DELETE -> params.put("deleteTranscript", true);
      case FORK, RESTORE -> throw new IllegalArgumentException(verb + " changes no conversation.");
    }
    // Without this, a reset or a rename of a key that has just been deleted would create it.
    return new GatewayCall(method(verb), params.put("expectedSessionId", sessionId));
  }

  static GatewayCall create(SessionMutation mutation) {
    ObjectNode params = Json.object();
    mutation.profile().ifPresent(agent -> params.put("agentId", agent));
    mutation.title().ifPresent(title -> params.put("label", title));
    mutation.cwd().ifPresent(cwd -> params.put("cwd", cwd.toString()));
    return new GatewayCall("sessions.create", params);
  }

  /** Returns the request that copies all of a conversation into a new one of the same agent. */
  static GatewayCall forkWhole(SessionRef source, Optional<String> title) {
    ObjectNode params =
        Json.object()
            .put("parentSessionKey", source.id())
            .put("agentId", SessionKeys.agentOf(source))
            .put("fork", true);
    title.ifPresent(label -> params.put("label", label));
    return new GatewayCall("sessions.create", params);
  }

  /** Returns the request that copies what comes before a prompt. It takes no title. */
  static GatewayCall forkBefore(SessionRef source, String promptId) {
    return new GatewayCall(
        method(SessionVerb.FORK),
        SessionKeys.params("sessionKey", source).put("entryId", promptId));
  }

  /** Returns the method that does a verb to a conversation which is there. */
  static String method(SessionVerb verb) {
    return switch (verb) {
      case NEW, RESET -> "sessions.reset";
      case ARCHIVE, UNARCHIVE, RENAME -> "sessions.patch";
      case DELETE -> "sessions.delete";
      case FORK -> "sessions.fork";
      case RESTORE -> throw new IllegalArgumentException("OpenClaw has no method for a restore.");
    };
  }
}
