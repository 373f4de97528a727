package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.internal.Checks;
import java.util.regex.Pattern;

/** Refuses a title that would not arrive in Hermes's store as it was given. */
final class Titles {
  private static final int LONGEST = 100;
  private static final Pattern REWRITTEN =
      Pattern.compile(
          "(?U)\\s\\s|[\\s&&[^"
              + " ]]|[\\x{200b}-\\x{200f}\\x{202a}-\\x{202e}\\x{2060}-\\x{2069}\\x{feff}\\x{fff9}-\\x{fffc}]");

  private Titles() {}

  static String check(String title) {
    if (title.codePointCount(0, title.length()) > LONGEST) {
      throw Checks.badArgument("title must be at most " + LONGEST + " characters long for Hermes.");
    }
    if (REWRITTEN.matcher(title).find()) {
      throw Checks.badArgument(
          "Hermes would store another title than this one. Use single, plain spaces and no"
              + " invisible characters.");
    }
    ProcessText.check("title", title);
    return title;
  }
}
