package dev.sessioncontrol.cli;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6})(ms|s|m|h|d|w)");

  private Converters() {}

  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip());
    if (!parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a time such as 90s, 15m, 12h, 30d or 2w");
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          case "d" -> ChronoUnit.DAYS;
          default -> ChronoUnit.WEEKS;
        };
    return unit.getDuration().multipliedBy(Long.parseLong(parts.group(1)));
  }

  /** The error does not repeat the text, which may hold a password. */
  static URI url(String text) {
    try {
      return new URI(text.strip());
    } catch (URISyntaxException e) {
      throw new TypeConversionException("it is not a URL such as http://127.0.0.1:4096");
    }
  }
}
