package dev.sessioncontrol.hermes.internal;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what the user or the agent said from what Hermes wrote into the same message. */
final class InjectedText {
  /** How the messages begin that are Hermes's from end to end, though stored as the user's. */
  private static final List<String> NOTICES =
      List.of(
          "[System: ",
          "[ASYNC DELEGATION ",
          "[Continuing toward ",
          "[The work looks complete, but the task is still open]",
          "[IMPORTANT: Background process ",
          "[SYSTEM: Background process ",
          "[Background process ",
          "[IMPORTANT: Watch patterns ",
          "[IMPORTANT: Watch-pattern ",
          "[IMPORTANT: MCP servers ",
          "[SYSTEM: MCP servers ",
          "[Cron delivery: ",
          "[Session was just handed off from ",
          "You've reached the maximum number of tool-calling iterations allowed.",
          "You just executed tool calls but returned an empty response.",
          "Continue from the compressed conversation context above.");

  /** What Hermes stores in the place of an answer. */
  private static final Pattern NO_ANSWER =
      Pattern.compile(
          "Operation interrupted(?:\\.\\z|: | during retry )|\\((?:empty|tool call removed)\\)\\z|I"
              + " apologize, but I encountered (?:repeated errors: |an error while processing the"
              + " model)|\\[Cron delivery: ");

  /** A note before a prompt. Those of the second sort quote text, which may hold brackets. */
  private static final Pattern PREAMBLE =
      Pattern.compile(
          """
          (?s)(?:\\[(?:System note:|Note: model was just switched|Voice input —|Voice channel now:\
          |User attached |User sent |Triggering message id:|\\w{3} \\d{4}-\\d\\d-\\d\\d \\d\\d:)[^\\]]*]\
          |\\[(?:(?:IMPORTANT|SYSTEM): You are running as a scheduled cron job|USER INITIATED SKILLS RELOAD:\
          |Replying to(?: your previous message)?: "|The user (?:attached|attempted to send) \
          |The user sent (?!a voice message~)).*?](?=\n\n|\\z)\
          |\\[(?:Recent channel messages|Context around the replied-to message)].*?\n\\[New message]\
          |\\[Thread context — .*?\\[End of thread context]\
          |## (?:Script Output|Script Error|Output from job '[^'\n]*')\nThe [^\n]*\n\n```\n.*?\n```(?=\n\n|\\z)\
          )\\s*\
          """);

  private static final String MEMORY = "<memory-context>.*?</memory-context>";
  private static final Pattern IN_ANSWER = Pattern.compile("(?s)" + MEMORY);
  private static final Pattern IN_PROMPT =
      Pattern.compile(
          "(?s)(?=[<\\[\n])(?:"
              + MEMORY
              + "|\\[Your active task list was preserved across context compression].*"
              + "|\n\n--- (?:Context Warnings|Attached Context) ---\n.*"
              + "|\n\n\\[System note: [^\\]]*]\\z"
              + "|(?<![^\n])\\[(?:screenshot|Image attachment|Image attached[^\\]\n]*)](?![^\n]))");

  private static final Pattern SKILL =
      Pattern.compile(
          "(?:\\[IMPORTANT: The following skill[^\n]*\n)?"
              + "\\[(?:IMPORTANT|SYSTEM): The user has invoked the \"/?([^\"]*)\"");
  private static final Pattern SKILL_INSTRUCTION =
      Pattern.compile(
          "(?s)(?:alongside the skill invocation: |\nUser instruction: )(.*?)"
              + "(?:\n\n\\[Runtime note:|\n\n\\[Loaded as part of the |\\z)");
  private static final Pattern CHANNEL_SKILL =
      Pattern.compile("\\[(?:IMPORTANT|SYSTEM): The \"[^\"]*\" skill is auto-loaded");

  private InjectedText() {}

  /** Returns what the user typed of a stored prompt, if anything. */
  static Optional<String> typedIn(String stored) {
    Entries entries = new Entries(null);
    addPrompt(Summary.in(stored).map(Summary::kept).orElse(stored), entries);
    return entries.toList().stream()
        .filter(entry -> entry.kind() == USER)
        .map(SessionEntry::text)
        .findFirst();
  }

  /** Returns whether a message that begins so is one of Hermes's notices. */
  static boolean isNotice(String start) {
    return NOTICES.stream().anyMatch(start::startsWith) || NO_ANSWER.matcher(start).lookingAt();
  }

  static void addPrompt(String text, Entries entries) {
    Matcher skill = SKILL.matcher(text);
    if (skill.lookingAt()) {
      addSkill(skill.group(1), text, entries);
    } else if (CHANNEL_SKILL.matcher(text).lookingAt()) {
      // Nothing marks where the skill ends, so the last paragraph is taken for the prompt.
      int end = Math.max(0, text.lastIndexOf("\n\n"));
      entries.add(CONTEXT, text.substring(0, end)).add(USER, text.substring(end).strip());
    } else {
      addAfterPreambles(text, entries);
    }
  }

  static void addAnswer(String text, Entries entries) {
    if (NO_ANSWER.matcher(text).lookingAt()) {
      entries.add(CONTEXT, text);
    } else {
      addApart(ASSISTANT, text, IN_ANSWER, entries);
    }
  }

  private static void addSkill(String name, String text, Entries entries) {
    Matcher instruction = SKILL_INSTRUCTION.matcher(text);
    if (instruction.find()) {
      entries.add(CONTEXT, text.substring(0, instruction.start(1)).strip());
      addAfterPreambles(instruction.group(1).strip(), entries);
      entries.add(CONTEXT, text.substring(instruction.end(1)).strip());
    } else {
      entries.add(CONTEXT, text).add(USER, "/" + name);
    }
  }

  private static void addAfterPreambles(String text, Entries entries) {
    Matcher preamble = PREAMBLE.matcher(text);
    while (preamble.lookingAt()) {
      preamble.region(preamble.end(), text.length());
    }
    String rest = text.substring(preamble.regionStart());
    entries.add(CONTEXT, text.substring(0, preamble.regionStart()).strip());
    if (NOTICES.stream().anyMatch(rest::startsWith)) {
      entries.add(CONTEXT, rest);
    } else {
      addApart(USER, rest, IN_PROMPT, entries);
    }
  }

  /** Adds a text without what a pattern finds in it, and then that as context. */
  private static void addApart(
      SessionEntry.Kind kind, String text, Pattern injected, Entries entries) {
    List<String> found = injected.matcher(text).results().map(MatchResult::group).toList();
    entries.add(kind, found.isEmpty() ? text : injected.matcher(text).replaceAll("").strip());
    for (String context : found) {
      if (context.equals("[screenshot]") || context.equals("[Image attachment]")) {
        entries.attachment("image");
      } else {
        entries.add(CONTEXT, context.strip());
      }
    }
  }
}
