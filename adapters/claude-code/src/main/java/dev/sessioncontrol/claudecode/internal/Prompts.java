package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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
  private static final Pattern COMMAND = Pattern.compile("<command-name>(.*?)</command-name>");
  private static final Pattern SHELL = Pattern.compile("<bash-input>(.*?)</bash-input>");
  private static final Pattern PASTE_TAG =
      Pattern.compile("\n{0,2}</?pasted_content id=\"[0-9a-f]{4}\">\n{0,2}");
  private static final Pattern MARKUP =
      Pattern.compile("<[a-z][\\w-]*[\\s>]|\\[Request interrupted by user");

  private Prompts() {}

  /** Returns the content of a record that a person sent, be it in mid-turn; else a missing node. */
  static JsonNode content(JsonNode record) {
    JsonNode attachment = record.path("attachment");
    boolean queued =
        attachment.path("type").asText().equals("queued_command")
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
  static List<String> texts(JsonNode content) {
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
                        ? !text.isEmpty() && !text.startsWith("<command-name>")
                        : text.startsWith("<command-message>") || asTitle(text).isPresent());
  }

  /** Returns the first prompt, else the first slash command, else the kind of a first file. */
  static Optional<String> title(List<JsonNode> records) {
    List<JsonNode> contents =
        records.stream()
            .filter(record -> record.path("type").asText().equals("user"))
            .filter(record -> !record.path("isMeta").asBoolean())
            .filter(record -> !record.path("isCompactSummary").asBoolean())
            .map(record -> record.at("/message/content"))
            .filter(content -> !hasPart(content, "tool_result"))
            .toList();
    List<String> texts = contents.stream().flatMap(content -> texts(content).stream()).toList();
    return first(texts, Prompts::asTitle)
        .or(() -> first(texts, text -> group(COMMAND, text)))
        .or(() -> first(contents, Prompts::attachmentName));
  }

  private static Optional<String> asTitle(String text) {
    String line = PASTE_TAG.matcher(text).replaceAll("").replace('\n', ' ').strip();
    if (line.isEmpty() || group(COMMAND, line).isPresent()) {
      return Optional.empty();
    }
    return group(SHELL, line)
        .map(command -> "! " + command.strip())
        .or(() -> Optional.of(line).filter(plain -> !MARKUP.matcher(plain).lookingAt()));
  }

  private static Optional<String> attachmentName(JsonNode content) {
    return Stream.of("Image", "Document")
        .filter(name -> hasPart(content, name.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  private static boolean hasPart(JsonNode content, String type) {
    return content.valueStream().anyMatch(part -> part.path("type").asText().equals(type));
  }

  private static Optional<String> group(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
  }

  private static <T> Optional<String> first(List<T> items, Function<T, Optional<String>> pick) {
    return items.stream().map(pick).flatMap(Optional::stream).findFirst();
  }
}
