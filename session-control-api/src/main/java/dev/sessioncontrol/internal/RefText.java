package dev.sessioncontrol.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionRef;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes and takes apart a reference's text, {@code HARNESS[/PROFILE] ID}, for {@link SessionRef}
 * and the CLI. Its first word is the "place".
 */
public final class RefText {
  private static final Pattern GAP = Pattern.compile("\\p{javaWhitespace}+");
  private static final Pattern TO_ESCAPE = Pattern.compile("[%\\p{javaWhitespace}]");
  private static final Pattern ESCAPED = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final HexFormat PERCENT = HexFormat.of().withPrefix("%").withUpperCase();

  private RefText() {}

  /**
   * Returns the place. White space in a profile is escaped, or its rest would be read as the id.
   */
  public static String place(SessionRef ref) {
    return ref.harness() + ref.profile().map(profile -> "/" + escape(profile)).orElse("");
  }

  /** Returns the first word and, if there is more, all the rest: an id may hold a space. */
  public static List<String> split(String text) {
    return List.of(GAP.split(text.strip(), 2));
  }

  public static String harnessIn(String place) {
    return place.split("/", 2)[0];
  }

  public static @Nullable String profileIn(String place) {
    int slash = place.indexOf('/');
    return slash < 0 ? null : unescape(place.substring(slash + 1));
  }

  private static String escape(String profile) {
    return TO_ESCAPE
        .matcher(profile)
        .replaceAll(found -> PERCENT.formatHex(found.group().getBytes(UTF_8)));
  }

  private static String unescape(String profile) {
    return ESCAPED
        .matcher(profile)
        .replaceAll(
            found -> Matcher.quoteReplacement(new String(PERCENT.parseHex(found.group()), UTF_8)));
  }
}
