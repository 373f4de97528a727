package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Makes entries of the updates with which an agent replays one conversation. Thread-safe. */
final class Replay implements RpcHandler {
  /** These tell of the session's present state, and not of what happened in it. */
  private static final Set<String> OF_STATE =
      Set.of(
          "available_commands_update",
          "config_option_update",
          "current_mode_update",
          "session_info_update",
          "usage_update");

  /** A call that has no result yet: the place of its entry, and its fields as last updated. */
  private record OpenCall(int index, ObjectNode fields) {}

  private final SessionRef ref;
  private final long mostCharacters;
  private final List<SessionEntry> entries = new ArrayList<>();
  private final Map<String, OpenCall> openCalls = new HashMap<>();
  private final StringBuilder chunks = new StringBuilder();
  private SessionEntry.Kind kindOfChunks = SessionEntry.Kind.CONTEXT;
  private String messageOfChunks = "";
  private long characters;

  /** Takes how much JSON may be held. An agent replays only from the start, so all must be. */
  Replay(SessionRef ref, long mostCharacters) {
    this.ref = ref;
    this.mostCharacters = mostCharacters;
  }

  @Override
  public synchronized void onNotification(String method, JsonNode params) {
    JsonNode update = params.path("update");
    String type = update.path("sessionUpdate").asText();
    if (!method.equals("session/update")
        || !params.path("sessionId").asText().equals(ref.id())
        || OF_STATE.contains(type)) {
      return;
    }
    characters += Json.write(update).length();
    if (characters > mostCharacters) {
      return;
    }
    switch (type) {
      case "user_message_chunk" -> chunk(SessionEntry.Kind.USER, update);
      case "agent_message_chunk" -> chunk(SessionEntry.Kind.ASSISTANT, update);
      case "agent_thought_chunk" -> chunk(SessionEntry.Kind.REASONING, update);
      case "tool_call", "tool_call_update" -> tool(type.equals("tool_call"), (ObjectNode) update);
      case "plan" ->
          add(
              new Entries(null)
                  .add(
                      SessionEntry.Kind.CONTEXT,
                      String.join("\n", update.findValuesAsText("content"))));
      default -> add(new Entries(null).unknown(type));
    }
  }

  /** Returns the entries, oldest first, or refuses a conversation that did not fit. */
  synchronized List<SessionEntry> entries() {
    if (characters > mostCharacters) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE,
          ref + " is too long to hold. Give Java a larger heap, or read it in the agent.");
    }
    endChunks();
    return List.copyOf(entries);
  }

  /** A prompt is not streamed, so two of its chunks are one message only if their ids say so. */
  private void chunk(SessionEntry.Kind given, JsonNode update) {
    JsonNode content = update.path("content");
    if (!content.path("text").isTextual()) {
      add(new Entries(null).attachment(content.path("type").asText("content")));
      return;
    }
    SessionEntry.Kind kind =
        given == SessionEntry.Kind.USER && isInjected(content) ? SessionEntry.Kind.CONTEXT : given;
    String message = update.path("messageId").asText("");
    if (kind != kindOfChunks
        || !message.equals(messageOfChunks)
        || (given == SessionEntry.Kind.USER && message.isEmpty())) {
      endChunks();
    }
    kindOfChunks = kind;
    messageOfChunks = message;
    chunks.append(content.path("text").textValue());
  }

  /** The protocol can mark text as being for the model alone. Kimi wraps it instead. */
  private static boolean isInjected(JsonNode content) {
    JsonNode audience = content.at("/annotations/audience");
    String text = content.path("text").asText().strip();
    return (audience.size() == 1 && audience.path(0).asText().equals("assistant"))
        || (text.startsWith("<system-reminder>")
            && text.indexOf("</system-reminder>") == text.length() - "</system-reminder>".length());
  }

  /** An update has only the fields that changed, and the arguments may come with a later one. */
  private void tool(boolean isNew, ObjectNode update) {
    endChunks();
    String id = update.path("toolCallId").asText();
    OpenCall call = isNew ? null : openCalls.get(id);
    if (call == null) {
      call = new OpenCall(isNew ? entries.size() : -1, Json.object());
      openCalls.put(id, call);
    }
    ObjectNode fields = call.fields();
    for (Map.Entry<String, JsonNode> field : update.properties()) {
      if (!field.getValue().isNull()) {
        fields.set(field.getKey(), field.getValue());
      }
    }
    String tool = fields.path("title").asText();
    SessionEntry entry =
        new Entries(null).toolCall(tool, id, fields.path("rawInput")).toList().get(0);
    if (isNew) {
      entries.add(entry);
    } else if (call.index() >= 0) {
      entries.set(call.index(), entry);
    }
    if (Set.of("completed", "failed").contains(fields.path("status").asText())) {
      openCalls.remove(id);
      add(new Entries(null).toolResult(tool, id, result(fields)));
    }
  }

  private static String result(JsonNode call) {
    StringJoiner text = new StringJoiner("\n");
    for (JsonNode part : call.path("content")) {
      JsonNode block = part.path("content");
      text.add(
          block.isObject()
              ? block.path("text").asText("[" + block.path("type").asText() + "]")
              : Json.write(part));
    }
    return text.length() > 0 ? text.toString() : Entries.textOrJson(call.path("rawOutput"));
  }

  private void add(Entries more) {
    endChunks();
    entries.addAll(more.toList());
  }

  private void endChunks() {
    entries.addAll(new Entries(null).add(kindOfChunks, chunks.toString()).toList());
    chunks.setLength(0);
  }
}
