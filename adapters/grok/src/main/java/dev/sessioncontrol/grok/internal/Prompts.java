package dev.sessioncontrol.grok.internal;

import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import dev.sessioncontrol.support.internal.conversation.Entries;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the typed words in a prompt from what Grok put around them. */
final class Prompts {
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*(<system-reminder>|<monitor-event|<(user_info|git_status|agent_skills|mcp_servers)>"
              + "|---\\s*\\z|\\d+ monitor events from )");

  /** The model gets the words between these tags, and so does the log for an interjection. */
  private static final String QUERY = "<user_query>";

  private static final String QUERY_END = "</user_query>";

  /** What a subagent is told of the conversation that it was forked from or goes on with. */
  private static final Pattern INHERITED =
      Pattern.compile("(?s)<((?:fork|resume)-context)>.*?</\\1>");

  private static final Pattern SKILL =
      Pattern.compile(
          "(?s)<command-name>/?([^<]*)</command-name>(?:.*?<command-args>(.*?)</command-args>)?");

  private Prompts() {}

  /** Adds the text of a prompt in the log, which is what was typed unless it shows otherwise. */
  static void addLogged(String text, Entries entries) {
    Matcher inherited = INHERITED.matcher(text);
    Matcher skill = SKILL.matcher(text);
    if (INJECTED.matcher(text).lookingAt()) {
      entries.add(CONTEXT, text);
    } else if (inherited.find()) {
      String after = text.substring(inherited.end()).stripLeading();
      entries
          .add(CONTEXT, inherited.group())
          .add(USER, text.substring(0, inherited.start()) + after);
    } else if (text.startsWith("<command-") && skill.find()) {
      String arguments = skill.group(2) == null ? "" : " " + skill.group(2);
      entries.add(USER, ("/" + skill.group(1) + arguments).strip()).add(CONTEXT, text);
    } else if (text.startsWith("The user sent a message while you were working")) {
      addSent(text, entries);
    } else {
      entries.add(USER, text);
    }
  }

  /** Adds the text of a prompt as the model got it. */
  static void addSent(String text, Entries entries) {
    int start = text.indexOf(QUERY);
    int end = text.lastIndexOf(QUERY_END);
    if (start < 0 || end < start) {
      entries.add(INJECTED.matcher(text).lookingAt() ? CONTEXT : USER, text);
      return;
    }
    entries
        .add(CONTEXT, text.substring(0, start).strip())
        .add(USER, text.substring(start + QUERY.length(), end).strip())
        .add(CONTEXT, text.substring(end + QUERY_END.length()).strip());
  }
}
