package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Launch tokens. Their prefix lets us keep them out of whatever is stored. */
final class Tokens {
  private static final Pattern TOKEN = Pattern.compile("sclt_[0-9a-f]{64}");

  private Tokens() {}

  static String create(SecureRandom random) {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return "sclt_" + HexFormat.of().formatHex(bytes);
  }

  static String hash(String token) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  static String redact(String text) {
    return TOKEN.matcher(text).replaceAll("sclt_redacted");
  }
}
