package dev.sessioncontrol.support.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** Takes what a child says unasked. It is called on the reading thread, and must not block. */
public interface RpcHandler {
  /** Ignores notifications, and knows no method. */
  RpcHandler NONE = new RpcHandler() {};

  default void onNotification(String method, JsonNode params) {}

  /** Returns the result of the child's request, or nothing for a method that is not known. */
  default Optional<JsonNode> onRequest(String method, JsonNode params) {
    return Optional.empty();
  }
}
