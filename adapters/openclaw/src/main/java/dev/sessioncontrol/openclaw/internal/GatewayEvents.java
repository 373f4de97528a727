package dev.sessioncontrol.openclaw.internal;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.List;
import java.util.stream.Stream;

/** Turns what a gateway shows back into the event that it stores, as far as that can be done. */
final class GatewayEvents {
  private GatewayEvents() {}

  /** Takes the messages as which one event is shown. The last has all but their content. */
  static JsonNode of(List<JsonNode> shown) {
    JsonNode last = shown.get(shown.size() - 1);
    ObjectNode event = Json.object().set("timestamp", last.get("timestamp"));
    event.set("id", last.at("/__openclaw").get("id"));
    String marker = last.at("/__openclaw/kind").asText();
    if (marker.equals("compaction") || marker.equals("reset")) {
      return event.put("type", marker);
    }
    ObjectNode message = event.put("type", "message").putObject("message");
    message.setAll((ObjectNode) last);
    ArrayNode content = message.putArray("content");
    // What the model said before a call is shown apart and first, though its reasoning came
    // earlier.
    shown.stream()
        .flatMap(GatewayEvents::parts)
        .sorted(comparing(part -> shown.size() > 1 && !part.has("thinking")))
        .forEach(content::add);
    if (last.path("customType").asText().equals(Messages.NESTED_CALL)) {
      ObjectNode call = message.putObject("details");
      call.set("toolName", content.path(0).get("name"));
      call.set("toolCallId", content.path(0).get("id"));
      call.set("input", content.path(0).get("arguments"));
      call.set("result", content.get(1));
    } else if (last.path("stopReason").asText().equals("error") && !last.has("errorMessage")) {
      // The gateway puts its words for the error in the place of the answer.
      message.put("errorMessage", Entries.textOf(content));
      content.removeIf(part -> part.path("type").asText().equals("text"));
    }
    return event;
  }

  private static Stream<JsonNode> parts(JsonNode message) {
    JsonNode content = message.path("content");
    return content.isArray()
        ? content.valueStream()
        : Stream.of(Json.object().put("type", "text").put("text", content.asText("")));
  }
}
