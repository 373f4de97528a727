package dev.sessioncontrol.supervisor.internal;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Makes launch tokens, and finds them by their prefix in text that is to be stored or shown. */
final class Tokens {
  private static final Pattern TOKEN = Pattern.compile("sclt_[0-9a-f]{64}");

  private Tokens() {}

  static String create() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return "sclt_" + HexFormat.of().formatHex(bytes);
  }

  static String redact(String text) {
    return TOKEN.matcher(text).replaceAll("sclt_redacted");
  }
}
