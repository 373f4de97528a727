package dev.sessioncontrol.openclaw.internal;

import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parts what a person typed from what OpenClaw and its channels put around it in the same text. */
final class Envelope {
  private static final String LABEL = "(?:\u27e6openclaw:ctx\u27e7|\\(untrusted[^)\n]*\\):)\\h*\n";
  private static final Pattern BLOCKS =
      Pattern.compile(
          "(?sm)<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
              + "|^Context:\n<active_memory_plugin>.*?</active_memory_plugin>"
              + "|^(?:Context: \u27e6openclaw:ctx\u27e7$|Untrusted context \\(metadata,).*"
              + "|^\\[message_id: [^\\]\n]+]$"
              + "|^Delivery: [^\n]*`message[^\n]*"
              + ("|^[^\n]{1,200}" + LABEL + "(?:```json\n.*?\n```|.*?\n\n)"));

  /** Each block has one of these, which are far quicker to look for. */
  private static final List<String> SIGNS =
      List.of(
          "<<<BEGIN_", "<active_memory", "openclaw:ctx", "ntrusted", "[message_id: ", "Delivery: ");

  /** The time, alone or after a channel and a sender; then an editor's folder. */
  private static final Pattern PREFIXES =
      Pattern.compile(
          "(?:\\[(?:[A-Z][a-z]{2}|(?:WebChat|WhatsApp|Telegram|Signal|Slack|Discord|Google Chat"
              + "|iMessage|Teams|Matrix|Zalo)[^\\]\n]{0,200})"
              + " \\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d[^\\]\n]*] *)?"
              + "(?:\\[Working directory: [^\n]*]\n+)?");

  /** The starts of the prompts that OpenClaw writes itself, without saying so in the message. */
  private static final Pattern OWN_PROMPT =
      Pattern.compile(
          "\\[OpenClaw (?:heartbeat poll|exec completion|cron wake|session event)]"
              + "|\\[Inter-session message] |\\[Subagent Context] |\\[cron:[^\\]\n]+] "
              + "|Read HEARTBEAT\\.md if it exists|Follow the heartbeat monitor scratch"
              + "|Run the following periodic tasks \\(only those due"
              + "|A new session was started via /new or /reset|Pre-compaction memory flush");

  private Envelope() {}

  /** Adds all that is around the words first, so that the words stay one message. */
  static void open(String stored, Entries entries) {
    String rest =
        withoutPrefixes(withoutBlocks(withoutPrefixes(stored, entries), entries), entries);
    entries.add(OWN_PROMPT.matcher(rest).lookingAt() ? CONTEXT : USER, rest);
  }

  private static String withoutPrefixes(String text, Entries entries) {
    Matcher prefixes = PREFIXES.matcher(text);
    if (!prefixes.lookingAt() || prefixes.end() == 0) {
      return text;
    }
    entries.add(CONTEXT, prefixes.group().strip());
    return text.substring(prefixes.end()).strip();
  }

  private static String withoutBlocks(String text, Entries entries) {
    if (SIGNS.stream().noneMatch(text::contains)) {
      return text;
    }
    String rest =
        BLOCKS
            .matcher(text)
            .replaceAll(
                block -> {
                  entries.add(CONTEXT, block.group().strip());
                  return "";
                });
    return rest.length() == text.length() ? text : rest.strip();
  }
}
