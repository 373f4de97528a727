package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A message that Codex took as the user's, parted into what a program put first and the words. */
record Prompt(String context, String typed) {
  /** An editor or the desktop app starts with a heading, as of the open files, or with a tag. */
  private static final Pattern PREAMBLE =
      Pattern.compile("\\s*(?:# [^\n]*:\r?\n|# Files mentioned by the user:|<[a-z])");

  private static final Pattern REQUEST = Pattern.compile("## My request(?: for Codex)?:");

  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*<(environment_context|user_instructions|user_action|user_shell_command|turn_aborted"
              + "|skill|hook_prompt|subagent_notification|heartbeat|goal_context"
              + "|codex_internal_context|codex_delegation|realtime_delegation"
              + "|in-app-browser-context|external_codex_apps_open_page)[\\s>]");

  /** The answers to questions that the agent asked on the side, as JSON. */
  private static final Pattern REPLIES =
      Pattern.compile("(?s)\\s*<(send_user_message_question_reply)>(.*)</\\1>\\s*");

  static Prompt of(String text) {
    Matcher replies = REPLIES.matcher(text);
    if (replies.matches()) {
      JsonNode all = Json.parse(replies.group(2));
      if (!all.findValues("answer").isEmpty()) {
        return new Prompt(lines(all, "question"), lines(all, "answer"));
      }
    }
    int injected = endOfInjected(text);
    Matcher request = REQUEST.matcher(text).region(injected, text.length());
    if (PREAMBLE.matcher(text).lookingAt() && request.find()) {
      return parted(text, request.start(), request.end());
    }
    return injected == 0 ? new Prompt("", text) : parted(text, injected, injected);
  }

  /** Returns the words, or all of a prompt that has none. */
  static String title(String text) {
    String typed = of(text).typed();
    return typed.isBlank() ? text : typed;
  }

  private static int endOfInjected(String text) {
    int end = 0;
    Matcher tag = INJECTED.matcher(text);
    while (tag.region(end, text.length()).lookingAt()) {
      String closing = "</" + tag.group(1) + ">";
      int at = text.indexOf(closing, tag.end());
      if (at < 0) {
        break;
      }
      end = at + closing.length();
    }
    return end;
  }

  private static Prompt parted(String text, int contextEnd, int typedStart) {
    return new Prompt(text.substring(0, contextEnd).strip(), text.substring(typedStart).strip());
  }

  private static String lines(JsonNode replies, String key) {
    return String.join("\n", replies.findValuesAsText(key));
  }
}
