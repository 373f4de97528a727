package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Makes the events with which the mock model answers over the Responses API. */
final class ResponsesOutput {
  private ResponsesOutput() {}

  static JsonNode newest(JsonNode request) {
    return request.path("input").path(request.path("input").size() - 1);
  }

  /** Without counts from a ledger, only a scripted reply reports its usage. */
  static List<Object> events(
      JsonNode request, Script script, String usualAnswer, Optional<Ledger.Usage> counted) {
    JsonNode tools = request.path("tools");
    Optional<Script.Reply> scripted = script.replyTo(newest(request), tools);
    List<Object> events = new ArrayList<>();
    for (Object item :
        items(scripted.orElseGet(() -> usual(newest(request), usualAnswer)), tools)) {
      events.add(Map.of("type", "response.output_item.done", "item", item));
    }
    Map<String, Object> response = new HashMap<>(Map.of("id", "resp_" + UUID.randomUUID()));
    counted
        .or(() -> scripted.map(reply -> Script.USAGE))
        .ifPresent(usage -> response.put("usage", usage.forResponses()));
    events.add(Map.of("type", "response.completed", "response", response));
    return events;
  }

  private static Script.Reply usual(JsonNode newest, String answer) {
    if (newest.path("role").asText().equals("user") && newest.toString().contains("SPAWN")) {
      return Script.Reply.text("").calling("spawn_agent", "{\"message\":\"child task\"}");
    }
    if (newest.at("/content/0/text").asText().equals("ESCALATE")) {
      return Script.Reply.text("")
          .calling(
              "exec_command",
              """
              {"cmd":"true","sandbox_permissions":"require_escalated","justification":"to be reviewed"}\
              """);
    }
    return Script.Reply.text(answer);
  }

  private static List<Object> items(Script.Reply reply, JsonNode tools) {
    List<Object> items = new ArrayList<>();
    if (!reply.reasoning().isEmpty()) {
      Object summary = List.of(Map.of("type", "summary_text", "text", reply.reasoning()));
      items.add(Map.of("type", "reasoning", "id", "rs_" + UUID.randomUUID(), "summary", summary));
    }
    if (!reply.text().isEmpty() || reply.calls().isEmpty()) {
      Object content = List.of(Map.of("type", "output_text", "text", reply.text()));
      items.add(Map.of("type", "message", "role", "assistant", "content", content));
    }
    for (Script.Call call : reply.calls()) {
      Map<String, Object> item = new HashMap<>();
      item.put("type", "function_call");
      item.put("call_id", "call_" + UUID.randomUUID());
      item.put("name", call.tool());
      item.put("arguments", call.arguments());
      for (JsonNode group : tools) {
        if (group.path("tools").findValuesAsText("name").contains(call.tool())) {
          item.put("namespace", group.path("name").asText());
        }
      }
      items.add(item);
    }
    return items;
  }
}
