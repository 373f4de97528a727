package dev.sessioncontrol.openclaw.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.PiRecords;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what an event of a transcript is. Events are pi's records, with more around a message. */
final class Messages extends PiRecords {
  static final RecordKeys KEYS =
      keys(
          """
          targetId appendParentId appendMode display provenance kind provider customType details
          result __openclaw media contentType workContext openclawAbort openclawDeliveryMirror
          openclawMessageToolMirror
          """,
          "input");
  static final Messages MEANING = new Messages();

  /** A text is joined where a directive is taken out, or an {@link Envelope}'s inner context. */
  static final StoredText TEXT =
      new StoredText(List.of("[[reply_to", "[[audio_as_voice", "<<<BEGIN_OPENCLAW"));

  /** How many events are looked at for a title, since some conversations hold only wake-ups. */
  static final int SEARCHED_FOR_A_TITLE = 100;

  /** The type of the message that records a call which one tool made of another. */
  static final String NESTED_CALL = "openclaw.nested-tool.v1";

  private static final Set<String> TEXTS = Set.of("text", "input_text", "output_text");
  private static final Set<String> NOT_FROM_A_PERSON = Set.of("internal_system", "inter_session");
  private static final Pattern DIRECTIVE =
      Pattern.compile("\\[\\[(?:reply_to_current|reply_to:[^\\]\n]*|audio_as_voice)]]");
  private static final Pattern TASK =
      Pattern.compile("(?s)\\[Subagent Context] .*?\n\\[Subagent Task]:?\\s+([^\n]+)");
  private static final Set<String> NO_ANSWER =
      Set.of(
          "NO_REPLY",
          "HEARTBEAT_OK",
          "ANNOUNCE_SKIP",
          "REPLY_SKIP",
          "[assistant turn failed before producing content]");

  private Messages() {}

  static boolean isReset(JsonNode event) {
    return event.path("type").asText().equals("reset");
  }

  /** A command makes no title, and a subagent's is its task. */
  @Override
  public Optional<String> title(JsonNode event) {
    Matcher task = TASK.matcher(Entries.textOf(event.at("/message/content")));
    return task.lookingAt()
        ? Optional.of(task.group(1))
        : super.title(event).filter(text -> !text.startsWith("/"));
  }

  @Override
  protected void message(JsonNode message, Entries entries) {
    if (message.path("customType").asText().equals(NESTED_CALL)) {
      nestedCall(message.path("details"), entries);
      return;
    }
    super.message(message, entries);
    for (JsonNode file : message.at("/__openclaw/media")) {
      entries.attachment(file.path("kind").asText(file.path("contentType").asText("file")));
    }
    if (message.has("openclawAbort")) {
      entries.add(CONTEXT, "Interrupted");
    }
  }

  @Override
  protected void prompt(JsonNode message, String text, Entries entries) {
    JsonNode typed = message.at("/__openclaw/workContext/text");
    if (isInjected(message)) {
      entries.add(CONTEXT, text);
    } else if (typed.isTextual()) {
      String around = text.replaceFirst(Pattern.quote(typed.textValue()), "");
      entries.add(CONTEXT, around.strip()).add(USER, typed.textValue());
    } else {
      Envelope.open(text, entries);
    }
  }

  @Override
  protected void answer(JsonNode message, String text, Entries entries) {
    String rest = text.contains("[[") ? DIRECTIVE.matcher(text).replaceAll("") : text;
    boolean answers =
        !isInjected(message) && !isNoteOrCopy(message) && !NO_ANSWER.contains(rest.strip());
    entries.add(
        answers ? ASSISTANT : CONTEXT, rest.length() == text.length() ? text : rest.strip());
  }

  /** A runtime other than OpenClaw's own wraps a result's text in a part named for the role. */
  @Override
  protected boolean isText(JsonNode part) {
    String type = part.path("type").asText("text");
    return TEXTS.contains(type) || (type.equals("toolResult") && part.path("text").isTextual());
  }

  @Override
  protected void part(JsonNode part, Entries entries) {
    String type = part.path("type").asText();
    switch (type) {
      case "audio", "video", "file", "attachment", "attachment_error", "canvas" ->
          entries.attachment(type);
      case "reasoning", "redacted_thinking" -> entries.add(REASONING, part.path("text").asText(""));
      case "toolResult" -> toolResult(part, entries);
      default -> super.part(part, entries);
    }
  }

  /** What OpenClaw writes itself has the name of a mechanism in place of a model's. */
  @Override
  protected @Nullable String model(JsonNode message) {
    return message.path("provider").asText().equals("openclaw") ? null : super.model(message);
  }

  private void nestedCall(JsonNode call, Entries entries) {
    String tool = call.path("toolName").asText("");
    String id = call.path("toolCallId").asText("");
    entries.toolCall(tool, id, call.path("input"));
    ObjectNode result = Json.object().put("toolName", tool).put("toolCallId", id);
    toolResult(result.set("content", call.at("/result/content")), entries);
  }

  /** The gateway shows a message from another agent as an assistant's, so the role does not say. */
  private static boolean isInjected(JsonNode message) {
    return !message.path("display").asBoolean(true)
        || NOT_FROM_A_PERSON.contains(message.at("/provenance/kind").asText());
  }

  /** The gateway also writes the start of an interrupted answer, which is the model's. */
  private static boolean isNoteOrCopy(JsonNode message) {
    return (message.path("model").asText().equals("gateway-injected")
            && !message.has("openclawAbort"))
        || message.at("/openclawDeliveryMirror/kind").asText().equals("channel-final")
        || message.has("openclawMessageToolMirror");
  }
}
