package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The newest messages of a session. OpenCode has two engines, behind {@code /session} and {@code
 * /api/session}. Each keeps its own messages, and neither shows the other's turns.
 *
 * @param classic of the first engine, or a missing node
 * @param api of the second, with one of the {@link #TURN_TYPES}, or a missing node
 */
record LastTurn(JsonNode classic, JsonNode api) {
  /** The second engine also stores notes as messages, such as that the model was switched. */
  static final List<String> TURN_TYPES = List.of("user", "assistant", "shell");

  /** Returns whether they are as a running turn leaves them. So does one whose process died. */
  boolean isOpen() {
    // The second engine stores no message for the next step until the model starts to answer.
    boolean betweenSteps = api.path("finish").asText().equals("tool-calls") && !api.has("error");
    return isUnfinished(classic) || isUnfinished(api) || betweenSteps;
  }

  /** Returns text that every turn changes. */
  String mark() {
    return classic.path("id").asText() + " " + api.path("id").asText();
  }

  /** Returns when the second engine was last used, which the session's own time does not show. */
  Optional<Instant> unrecordedUse() {
    return Optional.ofNullable(Json.time(api.at("/time/created")));
  }

  private static boolean isUnfinished(JsonNode message) {
    return message.isObject() && !message.at("/time/completed").isNumber();
  }
}
