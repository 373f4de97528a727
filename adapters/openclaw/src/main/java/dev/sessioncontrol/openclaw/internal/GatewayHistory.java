package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.time.Duration;
import java.util.Optional;

/**
 * Reads one conversation's {@code chat.history} from the gateway. No other answer says of every
 * conversation whether a turn is running, or where the latest reset lies.
 */
record GatewayHistory(Gateway gateway, StoredSession session) {
  private static final Duration POLL = Duration.ofMillis(100);

  /** By default the gateway cuts at 8,000 characters, and each cut message takes another call. */
  private static final int LONGEST_TEXT = 100_000;

  /** Returns whether a turn is running. */
  Activity activity(Deadline deadline) {
    JsonNode answer = read(0, 1, deadline);
    JsonNode running = answer.at("/sessionInfo/hasActiveRun");
    if (!running.isBoolean()) {
      return Activity.UNKNOWN;
    }
    return running.booleanValue() ? Activity.BUSY : Activity.IDLE;
  }

  /** Aborts the running turn, and waits until none is running. */
  void stopTurn(Deadline deadline) {
    GatewayCall abort = new GatewayCall("sessions.abort", SessionKeys.params("key", session.ref()));
    Receipt receipt = gateway.change(abort, payload -> Receipt.ok(), deadline);
    if (receipt.status() != Receipt.Status.OK) {
      throw SessionControlException.of(
          receipt.reason(), "The turn could not be stopped. " + receipt.message());
    }
    while (activity(deadline) == Activity.BUSY) {
      deadline.pause(POLL, "waiting for the turn to stop");
    }
  }

  /** Returns the id of the reset that the history begins with, if it begins with one. */
  Optional<String> resetMarker(Deadline deadline) {
    int offset = 0;
    JsonNode answer = read(offset, 1, deadline);
    // Offsets count from the newest message, so a running turn moves the beginning away.
    while (answer.path("hasMore").asBoolean()) {
      offset = Math.max(offset + 1, answer.path("totalMessages").asInt() - 1);
      answer = read(offset, 1, deadline);
    }
    JsonNode first = answer.at("/messages/0/__openclaw");
    if (first.path("kind").asText().equals("reset")) {
      return Optional.ofNullable(Json.text(first.path("id")));
    }
    return Optional.empty();
  }

  /**
   * Returns some entries, skipping the newest {@code offset}.
   *
   * @throws SessionControlException {@code STALE} if the gateway has another conversation under
   *     this key
   */
  JsonNode read(int offset, int limit, Deadline deadline) {
    ObjectNode params =
        SessionKeys.params("sessionKey", session.ref())
            .put("limit", limit)
            .put("maxChars", LONGEST_TEXT);
    JsonNode answer =
        gateway.read(
            new GatewayCall("chat.history", offset == 0 ? params : params.put("offset", offset)),
            deadline);
    if (!answer.path("sessionId").asText().equals(session.sessionId())) {
      throw SessionControlException.of(
          Reason.STALE,
          "What the gateway at "
              + gateway
              + " has under "
              + Text.quoted(session.ref().id())
              + " is not the conversation that was read. Check that it serves this store, and list"
              + " again.");
    }
    return answer;
  }
}
