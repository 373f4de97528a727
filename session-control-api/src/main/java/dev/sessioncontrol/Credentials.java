package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a harness's server asks for. The secret never appears in a message, a log or an argv. */
public final class Credentials {
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  private final @Nullable String username;
  private final String secret;

  private Credentials(@Nullable String username, String secret) {
    this.username = username;
    this.secret = secret;
  }

  /** Returns a bearer token, which must be printable ASCII. Space around it is dropped. */
  public static Credentials bearer(String token) {
    String trimmed = token.strip();
    if (!TOKEN.matcher(trimmed).matches()) {
      throw Checks.badArgument("A bearer token must be printable ASCII with no spaces.");
    }
    return new Credentials(null, trimmed);
  }

  /** Returns a user and password for HTTP Basic authentication, sent as UTF-8. */
  public static Credentials basic(String username, String password) {
    if (username.contains(":")) {
      throw Checks.badArgument("A user name for Basic authentication cannot hold a colon.");
    }
    return new Credentials(username, requireNonNull(password, "password"));
  }

  /** Returns the user of Basic credentials; a bearer token has none. */
  public Optional<String> username() {
    return Optional.ofNullable(username);
  }

  /** Returns the token or the password. */
  public String secret() {
    return secret;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Credentials that
        && Objects.equals(username, that.username)
        && secret.equals(that.secret);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(username);
  }

  @Override
  public String toString() {
    return username == null ? "Credentials[bearer]" : "Credentials[basic]";
  }
}
