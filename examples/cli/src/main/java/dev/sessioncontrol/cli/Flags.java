package dev.sessioncontrol.cli;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords the library's messages, which name the settings of its builders, for someone who has
 * flags and variables instead. What a message quotes is the user's, and stays as it is.
 */
final class Flags {
  /**
   * An apostrophe follows a letter, and an opening quote does not. Later lines hold commands and
   * titles.
   */
  private static final Pattern QUOTED =
      Pattern.compile("(?<!\\w)'.*?'(?!\\w)|(?s:\\n.*)|\"[^\"]*\"|`[^`]*`");

  private static final String TOKEN = "SESSION_CONTROL_<HARNESS>_TOKEN";
  private static final String PROGRAM = "SESSION_CONTROL_<HARNESS>_BIN";

  /** Whole words alone are replaced, so that a path or an id which holds one stays. */
  private record Rule(Pattern words, String instead) {
    Rule(String words, String instead) {
      this(Pattern.compile("(?<![^\\s(])(?:" + words + ")(?=[.,:;]?(?:\\s|$))"), instead);
    }
  }

  /** In order: a phrase comes before the words that it holds. */
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "set whenBusy to STOP or PROCEED", "add --when-busy stop or --when-busy proceed"),
          new Rule("set whenBusy to PROCEED", "add --when-busy proceed"),
          new Rule("set whenBusy to STOP", "add --when-busy stop"),
          new Rule("so (baseUrl|profile) must be unset", "so it takes no --$1"),
          new Rule("so cwd and title must be unset", "so it takes no --cwd"),
          new Rule("Leave cwd and title unset", "Leave out --cwd"),
          new Rule("Unset baseUrl", "Leave out --base-url"),
          new Rule("(?:--)?baseUrl", "--base-url"),
          new Rule("whenBusy", "--when-busy"),
          new Rule("upTo", "--up-to"),
          new Rule("(a|Set) cwd", "$1 --cwd"),
          new Rule("(needs a|takes no|given as) surface", "$1 --surface"),
          new Rule("(?<=^|: )limit must", "--limit must"),
          new Rule("Ask for a limit of", "Use a --limit of"),
          new Rule("(timeout must be positive and at most a year), but is \\S+(?=\\.)", "--$1"),
          new Rule("A longer timeout", "A longer --timeout"),
          new Rule("(?<=^|: |with no |place that )cursor", "--cursor"),
          new Rule(
              "The older messages are at the cursor \\S+", "--all prints the older messages too."),
          new Rule("as credentials", "in " + TOKEN),
          new Rule("Give credentials, or set", "Set"),
          new Rule("or configure its path", "or set " + PROGRAM),
          new Rule(
              "configure the harness's \\.exe as its program", "set " + PROGRAM + " to its .exe"),
          new Rule("(HOME or \\w+), or configure it", "$1"),
          new Rule(
              "use a connection from connect\\(\\), or leave connection unset",
              "or use --base-url"),
          new Rule("([Tt])he SessionControl was closed", "$1he command was ended"));

  /** The one phrase that quotes a method of the library, which no rule reaches. */
  private static final String JAVA_OR_SERVER =
      "`SessionControl.start`, or with the server's `runtimes.start`";

  private Flags() {}

  static String inPlaceOfSettings(String original) {
    String message = original.replace(JAVA_OR_SERVER, "`runtimes.start`, a method of `serve`");
    StringBuilder reworded = new StringBuilder();
    Matcher quoted = QUOTED.matcher(message);
    int done = 0;
    while (quoted.find()) {
      reworded.append(reword(message.substring(done, quoted.start()))).append(quoted.group());
      done = quoted.end();
    }
    return reworded.append(reword(message.substring(done))).toString();
  }

  private static String reword(String text) {
    String reworded = text;
    for (Rule rule : RULES) {
      reworded = rule.words().matcher(reworded).replaceAll(rule.instead());
    }
    return reworded;
  }
}
