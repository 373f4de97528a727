package dev.sessioncontrol.gemini.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.REASONING;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what a message is, and tells what was said from what Gemini CLI added. */
final class Messages {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          $patch id type timestamp content displayContent text thought thoughts subject description
          model tokens input output cached toolCalls name result functionCall functionResponse
          inlineData fileData mimeType executableCode code codeExecutionResult
          """,
          "args response");

  /** The starts of what is written without a request to the model following it. */
  private static final List<String> ASIDES =
      List.of("<session_context>", "<hook_context>", "<state_snapshot>");

  /** The starts of the other things that Gemini CLI says in the user's name. */
  private static final Pattern INJECTED =
      Pattern.compile(
          """
          Here is (the|a summary of changes in the) user's editor context\
          |I ran the following shell command:\\n\
          |- \\*\\*Workspace Directories:\\*\\*\
          |User has manually exited Plan Mode\\.\
          |System: (Potential loop detected|Please continue)\\.\
          |\\[System: You[ ]\
          |You have [^\\n]{1,80} You have one final chance to complete the task\
          """);

  private static final Pattern STEERING =
      Pattern.compile("(?s)User steering update:\n<user_input>\n(.*)\n</user_input>\n(.*)");

  private static final String REFERENCED_FILES = "--- Content from referenced files ---";

  /** What Gemini CLI has the model say after a summary of older turns. */
  private static final String ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";

  /** What else it says in the model's name. */
  private static final Set<String> PLACEHOLDERS =
      Set.of(
          "[The previous response was interrupted before it completed.]",
          "Binary content received. Proceeding with analysis.");

  private Messages() {}

  /** Changes a message as a patch says, and returns it. */
  static JsonNode patched(JsonNode message, JsonNode record) {
    JsonNode patch = record.has("$patch") ? record.path("$patch") : record;
    copy("content", patch, message);
    for (JsonNode changed : patch.path("toolCalls")) {
      for (JsonNode call : message.path("toolCalls")) {
        if (call.path("id").equals(changed.path("id"))) {
          copy("result", changed, call);
        }
      }
    }
    return message;
  }

  /**
   * Returns a message's entries.
   *
   * @param answeredLater the calls whose results a later message holds too
   */
  static List<SessionEntry> entries(JsonNode message, Set<String> answeredLater) {
    Entries entries = new Entries(Json.time(message.path("timestamp")));
    String type = message.path("type").asText();
    switch (type) {
      case "user" -> prompt(message, entries);
      case "gemini" -> {
        answer(message, entries);
        results(message, answeredLater, entries);
        return entries.madeBy(Json.text(message.path("model")), tokens(message.path("tokens")));
      }
      case "info", "warning", "error" ->
          parts(message.path("content")).forEach(part -> add(CONTEXT, part, entries));
      default -> entries.unknown(type);
    }
    return entries.toList();
  }

  static List<SessionEntry> summary(JsonNode message) {
    return new Entries(Json.time(message.path("timestamp")))
        .compaction(text(message.path("content")))
        .toList();
  }

  /** Returns the typed words of a message that Gemini CLI would take for a title. */
  static Optional<String> title(JsonNode message) {
    String sent = text(message.path("content")).strip();
    if (!isFromUser(message) || sent.startsWith("/") || sent.startsWith("?")) {
      return Optional.empty();
    }
    return entries(message, Set.of()).stream()
        .filter(entry -> entry.kind() == USER)
        .map(entry -> entry.text().strip())
        .findFirst();
  }

  /** Returns whether the model is to answer a message. */
  static boolean isFromUser(JsonNode message) {
    return message.path("type").asText().equals("user") && !isAside(text(message.path("content")));
  }

  static boolean isFromModel(JsonNode message) {
    return message.path("type").asText().equals("gemini");
  }

  /** Returns whether these are words that Gemini CLI itself says in the model's name. */
  static boolean isStockAnswer(String text) {
    return text.equals(ACKNOWLEDGEMENT) || PLACEHOLDERS.contains(text);
  }

  /** Takes a message of which only the type and the model have been read. */
  static boolean isAcknowledgement(JsonLines lines, Line place, JsonNode message)
      throws IOException {
    return isFromModel(message)
        && !message.hasNonNull("model")
        && lines.contains(place, ACKNOWLEDGEMENT)
        && text(lines.parse(place, KEYS.named()).path("content")).equals(ACKNOWLEDGEMENT);
  }

  /** Returns the ids of the calls that a message gives the results of. */
  static List<String> answeredIn(JsonNode message) {
    return parts(message.path("content")).stream()
        .filter(part -> part.has("functionResponse"))
        .map(part -> part.at("/functionResponse/id").asText(""))
        .toList();
  }

  /**
   * Returns what a message has in common with a copy of it. That is only its end, since a copy
   * joins the user's messages in a row, and shortens results.
   */
  static String likeness(JsonNode message) {
    List<JsonNode> parts = parts(message.path("content"));
    JsonNode last = parts.isEmpty() ? MissingNode.getInstance() : parts.get(parts.size() - 1);
    if (!isFromModel(message)) {
      return "user " + last.at("/functionResponse/id").asText(text(last));
    }
    List<JsonNode> calls = calls(message);
    return calls.isEmpty()
        ? "text " + text(message.path("content")).strip()
        : "call " + calls.get(calls.size() - 1).path("id").asText();
  }

  /** What was typed is in {@code displayContent} if files or a command's text were put into it. */
  private static void prompt(JsonNode message, Entries entries) {
    String sent = text(message.path("content"));
    if (sent.stripLeading().startsWith("<state_snapshot>")) {
      entries.compaction(sent);
      return;
    }
    String shown = text(message.path("displayContent"));
    // When Gemini CLI urges the model on, it repeats the prompt's displayContent.
    boolean urges = sent.equals("Please continue.") || sent.startsWith("System: ");
    boolean restIsAdded = !shown.isEmpty();
    if (!urges) {
      entries.add(USER, shown);
    }
    for (JsonNode part : parts(message.path("content"))) {
      String text = text(part);
      restIsAdded |= text.strip().equals(REFERENCED_FILES);
      Matcher steering = STEERING.matcher(text);
      if (steering.matches() && !restIsAdded) {
        entries.add(USER, steering.group(1)).add(CONTEXT, steering.group(2));
      } else if (shown.isEmpty() || !text.equals(shown)) {
        boolean added = restIsAdded || isAside(text) || INJECTED.matcher(text).lookingAt();
        add(added ? CONTEXT : USER, part, entries);
      } else if (urges) {
        entries.add(USER, shown);
      }
    }
  }

  /** A patch repeats the thoughts and the calls among the parts. */
  private static void answer(JsonNode message, Entries entries) {
    for (JsonNode thought : message.path("thoughts")) {
      String subject = thought.path("subject").asText("");
      String description = thought.path("description").asText("");
      entries.add(
          REASONING, subject.isEmpty() ? description : "**" + subject + "** " + description);
    }
    List<JsonNode> parts = parts(message.path("content"));
    for (JsonNode part : parts) {
      if (part.path("thought").asBoolean() && message.path("thoughts").isEmpty()) {
        String thought = part.path("text").asText("");
        entries.add(PLACEHOLDERS.contains(thought) ? CONTEXT : REASONING, thought);
      }
    }
    String said = text(message.path("content"));
    entries.add(PLACEHOLDERS.contains(said) ? CONTEXT : ASSISTANT, said);
    for (JsonNode part : parts) {
      if (!part.isTextual() && !part.has("text") && !part.has("functionCall")) {
        add(ASSISTANT, part, entries);
      }
    }
    for (JsonNode call : calls(message)) {
      entries.toolCall(call.path("name").asText(""), call.path("id").asText(""), call.path("args"));
    }
  }

  private static List<JsonNode> calls(JsonNode message) {
    return message.path("toolCalls").isEmpty()
        ? parts(message.path("content")).stream()
            .filter(part -> part.has("functionCall"))
            .map(part -> part.path("functionCall"))
            .toList()
        : message.path("toolCalls").valueStream().toList();
  }

  /** A patch gives each call the results of all the calls that ran with it. */
  private static void results(JsonNode message, Set<String> answeredLater, Entries entries) {
    for (JsonNode call : message.path("toolCalls")) {
      String id = call.path("id").asText("");
      if (!call.hasNonNull("result") || answeredLater.contains(id)) {
        continue;
      }
      List<JsonNode> parts = parts(call.path("result"));
      String output =
          parts.stream()
              .map(part -> part.path("functionResponse"))
              .filter(response -> response.isObject() && response.path("id").asText(id).equals(id))
              .findFirst()
              .map(Messages::output)
              .orElseGet(() -> text(call.path("result")));
      entries.toolResult(call.path("name").asText(""), id, output);
      parts.stream().filter(Messages::isFile).forEach(part -> add(CONTEXT, part, entries));
    }
  }

  /** Adds a part, as this kind if it is text. */
  private static void add(SessionEntry.Kind kind, JsonNode part, Entries entries) {
    if (part.isTextual() || part.has("text")) {
      entries.add(kind, text(part));
    } else if (part.has("functionResponse")) {
      JsonNode response = part.path("functionResponse");
      entries.toolResult(
          response.path("name").asText(""), response.path("id").asText(""), output(response));
    } else if (isFile(part)) {
      entries.attachment(
          part.findPath("mimeType").asText("").startsWith("image/") ? "image" : "file");
    } else if (part.has("executableCode")) {
      entries.toolCall("code_execution", "", part.at("/executableCode/code"));
    } else if (part.has("codeExecutionResult")) {
      entries.toolResult("code_execution", "", part.at("/codeExecutionResult/output").asText(""));
    } else if (!part.has("thought")) {
      entries.unknown("part");
    }
  }

  private static boolean isFile(JsonNode part) {
    return part.has("inlineData") || part.has("fileData");
  }

  private static String output(JsonNode functionResponse) {
    JsonNode response = functionResponse.path("response");
    boolean isOneText = response.size() == 1 && response.iterator().next().isTextual();
    return Entries.textOrJson(isOneText ? response.iterator().next() : response);
  }

  static @Nullable TokenCounts tokens(JsonNode usage) {
    JsonNode none = MissingNode.getInstance();
    return Tokens.of(usage.path("input"), usage.path("output"), usage.path("cached"), none)
        .lessCachedInput()
        .plusReasoning(usage.path("thoughts"))
        .counts();
  }

  private static void copy(String key, JsonNode from, JsonNode to) {
    if (from.has(key) && to instanceof ObjectNode object) {
      object.set(key, from.path(key));
    }
  }

  private static boolean isAside(String text) {
    return ASIDES.stream().anyMatch(text.stripLeading()::startsWith);
  }

  /** Content is a string, a part, or a list of either. */
  private static List<JsonNode> parts(JsonNode content) {
    if (content.isArray()) {
      return content.valueStream().toList();
    }
    return content.isTextual() || content.isObject() ? List.of(content) : List.of();
  }

  private static String text(JsonNode content) {
    List<String> texts =
        parts(content).stream().map(Messages::textOfPart).filter(text -> !text.isEmpty()).toList();
    return texts.size() == 1 ? texts.get(0) : String.join("", texts);
  }

  /** Returns what a part adds to the text of its message, which a thought is no part of. */
  static String textOfPart(JsonNode part) {
    if (part.path("thought").asBoolean()) {
      return "";
    }
    return part.isTextual() ? part.textValue() : part.path("text").asText("");
  }
}
