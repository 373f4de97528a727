package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One text of a prompt, taken apart. Pure.
 *
 * @param before what an editor, a hook or Claude Code put in front
 * @param typed what the person typed, with a command as it was typed
 * @param after what was put behind that
 */
record TypedText(String before, String typed, String after) {
  // Named one by one, since a person's own prompt may start with a tag too.
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*<(system[-_]reminder|user-prompt-submit-hook|session-start-hook|ide_\\w+"
              + "|local-command-\\w+|bash-(?:stdout|stderr|exit-code)|task-notification"
              + "|(?:agent|teammate|cross-session|slack-tag)-message|slack-ping|remote-review"
              + "|coordinator-relay|fetched-web-content|untrusted-widget-state|tick"
              + "|artifact-[a-z-]+|cowritten-artifact-html|channel(?= source=))[\\s>]");

  /** The starts of the texts that are Claude Code's from end to end, flagged as such or not. */
  private static final Pattern NOTICE =
      Pattern.compile(
          "\\s*(\\[(Request interrupted( by user|:)|This turn ended before it finished)"
              + "|(Stop|SubagentStop) hook feedback:\n)");

  private static final Pattern COMMAND =
      Pattern.compile("\\s*<(command-(name|message|args)|bash-input|user-memory-input)>");
  private static final Pattern PASTE_TAG =
      Pattern.compile("<pasted_content id=\"[\\w-]+\">\n?|\n?</pasted_content( id=\"[\\w-]+\")?>");
  private static final String REMINDER = "system-reminder>";

  /** Takes a text, and the pieces of it that the program around Claude Code says are its own. */
  static TypedText of(String stored, JsonNode hostText) {
    StringJoiner before = new StringJoiner("\n");
    String text = stored;
    for (JsonNode piece : hostText) {
      String added = piece.path("text").asText("");
      int at = added.isEmpty() ? -1 : text.indexOf(added);
      if (at >= 0) {
        before.add(added.strip());
        text =
            text.substring(0, at)
                + piece.path("shown").asText("")
                + text.substring(at + added.length());
      }
    }
    int start = NOTICE.matcher(text).lookingAt() ? text.length() : endOfInjected(text);
    int end = Math.max(start, startOfReminders(text));
    if (start > 0) {
      before.add(text.substring(0, start).strip());
    }
    String typed = unwrapped(text.substring(start, end));
    return new TypedText(
        before.toString(),
        typed.length() == stored.length() ? typed : typed.strip(),
        text.substring(end).strip());
  }

  /** A tag that is never closed takes all the rest. */
  private static int endOfInjected(String text) {
    Matcher opening = INJECTED.matcher(text);
    int at = 0;
    while (opening.region(at, text.length()).lookingAt()) {
      String closing = "</" + opening.group(1) + ">";
      int found = text.indexOf(closing, opening.end());
      at = found < 0 ? text.length() : found + closing.length();
    }
    return at;
  }

  /** Only those at the end and on lines of their own count, since a prompt may speak of one. */
  private static int startOfReminders(String text) {
    String closing = "</" + REMINDER;
    int start = text.length();
    while (true) {
      int end = start;
      while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
        end--;
      }
      int found =
          text.startsWith(closing, end - closing.length())
              ? text.lastIndexOf("\n<" + REMINDER, end - closing.length())
              : -1;
      if (found < 0) {
        return start;
      }
      start = found;
    }
  }

  private static String unwrapped(String text) {
    String plain = text.contains("<pasted_content") ? PASTE_TAG.matcher(text).replaceAll("") : text;
    if (!COMMAND.matcher(plain).lookingAt()) {
      return plain;
    }
    return inside("bash-input", plain)
        .filter(command -> !plain.contains("<command-name>"))
        .map(command -> "! " + command)
        .or(() -> slashCommand(plain))
        .or(() -> inside("user-memory-input", plain).map(memory -> "# " + memory))
        .orElse(plain);
  }

  private static Optional<String> slashCommand(String text) {
    return inside("command-name", text)
        .map(name -> name.startsWith("/") ? name : "/" + name)
        .map(name -> name + " " + inside("command-args", text).orElse(""));
  }

  /** Arguments may hold any tag, so theirs ends as late as it can. */
  private static Optional<String> inside(String tag, String text) {
    int opening = text.indexOf("<" + tag + ">");
    if (opening < 0) {
      return Optional.empty();
    }
    int start = opening + tag.length() + 2;
    String closing = "</" + tag + ">";
    int end = tag.equals("command-args") ? text.lastIndexOf(closing) : text.indexOf(closing, start);
    return Optional.of(text.substring(start, end < start ? text.length() : end).strip());
  }
}
