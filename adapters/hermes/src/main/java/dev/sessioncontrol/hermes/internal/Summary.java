package dev.sessioncontrol.hermes.internal;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The summary of a compression. It stands alone, or shares a row with the first message that was
 * kept, so that the roles go on taking turns.
 *
 * @param text without the instructions around it
 * @param kept the text of that message; empty if there is none
 */
record Summary(String text, String kept) {
  static final List<String> STARTS =
      List.of("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:", "[PRIOR CONTEXT");

  /** The kept message comes first, or in older releases last. */
  private static final Pattern LAYOUT =
      Pattern.compile(
          "(?s)(?:\\[PRIOR CONTEXT[^\\]]*](.*?)(?:\\[END OF PRIOR CONTEXT[^\\]]*]\\s*|\\z))?"
              + "(?:\\[CONTEXT [^\\]]*]:?(?: Earlier turns [^\n]*\n)?)?"
              + "(.*?)(?:--- END OF CONTEXT SUMMARY[^\n]*---(.*))?");

  static Optional<Summary> in(String stored) {
    if (STARTS.stream().noneMatch(stored::startsWith)) {
      return Optional.empty();
    }
    Matcher parts = LAYOUT.matcher(stored);
    return parts.matches()
        ? Optional.of(
            new Summary(parts.group(2).strip(), (group(parts, 1) + group(parts, 3)).strip()))
        : Optional.empty();
  }

  private static String group(Matcher parts, int number) {
    return parts.start(number) < 0 ? "" : parts.group(number);
  }
}
