package dev.sessioncontrol.cli;

import dev.sessioncontrol.host.internal.process.Platform;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Notices arguments that Java's launcher could not read, so that no damaged text is stored. */
final class LostLetters {
  /** A question mark that does not end a question, as that of "Why?" does. */
  private static final Pattern STRAY_MARK =
      Pattern.compile("(?<![\\p{L}\\p{N})'\"`])\\?|\\?(?![\\s)'\"`]|$)");

  private LostLetters() {}

  /**
   * Returns what is wrong, and how to mend it. Windows puts a question mark for each letter that is
   * outside its code page, and other systems U+FFFD.
   *
   * @param encoding that in which the launcher read the arguments
   */
  static Optional<String> in(List<String> args, Platform platform, String encoding) {
    if (args.stream().anyMatch(arg -> arg.contains("\uFFFD"))) {
      return Optional.of(
          "An argument has characters that this locale cannot read. Set LC_ALL=C.UTF-8 and try"
              + " again.");
    }
    if (platform == Platform.WINDOWS
        && !encoding.equalsIgnoreCase("UTF-8")
        && args.stream().anyMatch(STRAY_MARK.asPredicate())) {
      return Optional.of(
          "An argument has a \"?\" that may stand for a letter outside Windows's code page. Leave"
              + " it out, or turn on UTF-8 in Windows's system locale.");
    }
    return Optional.empty();
  }
}
