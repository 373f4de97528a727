package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
  private Converters() {}

  static Duration duration(String text) {
    Matcher parts = Pattern.compile("(\\d{1,6})([a-z]+)").matcher(text.strip());
    return (parts.matches() ? Times.unit(parts.group(2)) : Optional.<Duration>empty())
        .map(unit -> unit.multipliedBy(Long.parseLong(parts.group(1))))
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is not a time such as 90s, 15m, 12h, 30d, 2w, 6mo or 1y"));
  }

  /** Reads a harness's id, or {@code claude}, which is what people call Claude Code's program. */
  static HarnessId harness(String name) {
    HarnessId id = HarnessId.of(name);
    return id.value().equals("claude") ? HarnessId.CLAUDE_CODE : id;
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
