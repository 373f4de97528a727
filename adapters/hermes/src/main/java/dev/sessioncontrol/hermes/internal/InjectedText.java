package dev.sessioncontrol.hermes.internal;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out of a stored message what Hermes wrote into it for the model. */
final class InjectedText {
  private static final String KEPT_MESSAGE = "[PRIOR CONTEXT";
  private static final List<String> SUMMARIES =
      List.of("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:", KEPT_MESSAGE);
  private static final List<String> NOTICES =
      List.of("[System: ", "[IMPORTANT: Background process ", "[IMPORTANT: MCP servers ");
  private static final String SKILL = "[IMPORTANT: The user has invoked the ";
  private static final Pattern SKILL_INSTRUCTION =
      Pattern.compile(
          "(?s)(?:alongside the skill invocation: |\nUser instruction: )(.*?)"
              + "(?:\n\n\\[Runtime note:|\n\n\\[Loaded as part of the |\\z)");

  // A summary stands alone, before the message that it was merged into, or after that message.
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?s)\\A\\[PRIOR CONTEXT[^\\]]*]|\\[END OF PRIOR CONTEXT.*"
              + "|\\A\\[CONTEXT .*?(?:--- END OF CONTEXT SUMMARY[^\n]*---|\\z)");
  private static final Pattern CONTEXT =
      Pattern.compile(
          "(?s)<memory-context>.*?</memory-context>"
              + "|\\A\\[(?:System note:|Note: model was just switched)[^\\]]*]"
              + "|\\[Your active task list was preserved across context compression].*");

  private InjectedText() {}

  /** Returns whether a message that begins so holds the summary of a compression. */
  static boolean isSummary(String start) {
    return SUMMARIES.stream().anyMatch(start::startsWith);
  }

  /** Returns what the user or the agent said, which may be nothing. */
  static String removeFrom(String stored) {
    String text = isSummary(stored) ? SUMMARY.matcher(stored).replaceAll("").strip() : stored;
    if (NOTICES.stream().anyMatch(text::startsWith)) {
      return "";
    }
    if (text.startsWith(SKILL)) {
      Matcher instruction = SKILL_INSTRUCTION.matcher(text);
      return instruction.find() ? instruction.group(1).strip() : "";
    }
    Matcher context = CONTEXT.matcher(text);
    return context.find() ? context.replaceAll("").strip() : text;
  }
}
