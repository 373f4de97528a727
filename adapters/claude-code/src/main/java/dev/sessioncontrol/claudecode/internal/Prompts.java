package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells what a person typed from all else that Claude Code stores as the user's. Pure. */
final class Prompts {
  private static final List<String> NOT_TYPED =
      List.of(
          "isMeta",
          "isSidechain",
          "isCompactSummary",
          "isVisibleInTranscriptOnly",
          "isVirtual",
          "textNotTyped");
  private static final String COMMAND = "<command-name>";
  private static final Pattern MARKUP =
      Pattern.compile("<[a-z][\\w-]*[\\s>]|\\[Request interrupted by user");

  private Prompts() {}

  /** Returns the content of a record that a person sent, be it in mid-turn; else a missing node. */
  static JsonNode content(JsonNode record) {
    JsonNode attachment = record.path("attachment");
    boolean queued =
        isQueued(record)
            && Set.of("prompt", "bash").contains(attachment.path("commandMode").asText("prompt"));
    JsonNode prompt = queued ? attachment : record;
    JsonNode content = queued ? attachment.path("prompt") : record.at("/message/content");
    boolean sent =
        (queued || record.path("type").asText().equals("user"))
            && NOT_TYPED.stream()
                .noneMatch(flag -> record.path(flag).asBoolean() || prompt.path(flag).asBoolean())
            && prompt.at("/origin/kind").asText("human").equals("human")
            && record.path("turnOrigin").asText("human").matches("human|sdk|unknown")
            && !hasPart(content, "tool_result");
    return sent ? content : MissingNode.getInstance();
  }

  /** Returns the texts of a message's content, one for each part. */
  private static List<String> texts(JsonNode content) {
    List<String> texts = new ArrayList<>();
    if (content.isTextual()) {
      texts.add(content.textValue());
    }
    for (JsonNode part : content) {
      if (part.path("type").asText().equals("text")) {
        texts.add(part.path("text").asText());
      }
    }
    return texts;
  }

  /** Returns whether a record gives the model work, as a built-in slash command does not. */
  static boolean isNewWork(JsonNode record) {
    JsonNode content = content(record);
    boolean knownToBeHuman = record.has("origin") || record.path("attachment").has("origin");
    return attachmentName(content).isPresent()
        || texts(content).stream()
            .map(String::strip)
            .anyMatch(
                text ->
                    knownToBeHuman
                        ? !text.isEmpty() && !text.startsWith(COMMAND)
                        : looksTyped(text));
  }

  static boolean isQueued(JsonNode record) {
    return record.path("attachment").path("type").asText().equals("queued_command");
  }

  /** Takes one text of a record apart. */
  static TypedText split(String text, JsonNode record) {
    return TypedText.of(
        text, (record.has("hostText") ? record : record.path("attachment")).path("hostText"));
  }

  /**
   * Returns the first plain prompt, else the first slash command or prompt that starts with a tag,
   * else the kind of a first file.
   */
  static Optional<String> title(List<JsonNode> records) {
    List<String> plain = new ArrayList<>();
    List<String> others = new ArrayList<>();
    List<String> files = new ArrayList<>();
    for (JsonNode record : records) {
      JsonNode content = record.at("/message/content");
      if (record.path("type").asText().equals("user")
          && !record.path("isMeta").asBoolean()
          && !record.path("isCompactSummary").asBoolean()
          && !hasPart(content, "tool_result")) {
        for (String text : texts(content)) {
          asTitle(split(text, record))
              .ifPresent(
                  line ->
                      (text.contains(COMMAND) || MARKUP.matcher(line).lookingAt() ? others : plain)
                          .add(line));
        }
        attachmentName(content).ifPresent(files::add);
      }
    }
    return Stream.of(plain, others, files).flatMap(List::stream).findFirst();
  }

  static Optional<String> asTitle(TypedText text) {
    return Optional.of(text.typed().replace('\n', ' ').strip()).filter(line -> !line.isEmpty());
  }

  /** Judges a prompt of unknown origin as the SDK does, which decides what is archived. */
  private static boolean looksTyped(String text) {
    return text.startsWith("<command-message>")
        || (!text.isEmpty()
            && !text.contains(COMMAND)
            && (text.contains("<bash-input>")
                || text.startsWith("<pasted_content ")
                || !MARKUP.matcher(text).lookingAt()));
  }

  private static Optional<String> attachmentName(JsonNode content) {
    return Stream.of("Image", "Document")
        .filter(name -> hasPart(content, name.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  static boolean hasPart(JsonNode content, String type) {
    return content.valueStream().anyMatch(part -> part.path("type").asText().equals(type));
  }
}
