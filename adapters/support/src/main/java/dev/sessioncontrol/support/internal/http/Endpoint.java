package dev.sessioncontrol.support.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Origins;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A server, and what it is sent to let us in. */
public final class Endpoint {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|::1|127(\\.\\d{1,3}){3}");

  private final HttpUrl base;
  private final @Nullable Credentials credentials;

  public Endpoint(URI baseUrl, @Nullable Credentials credentials) {
    HttpUrl parsed = HttpUrl.parse(baseUrl.toString().replaceFirst("/+$", ""));
    if (parsed == null) {
      throw Checks.badArgument("baseUrl must be a valid http or https URL.");
    }
    this.base = parsed;
    this.credentials = credentials;
  }

  /** Returns the URL of a route. Each segment and query value is escaped, and so stays text. */
  public String url(List<String> segments, Map<String, String> query) {
    HttpUrl.Builder url = base.newBuilder();
    segments.forEach(url::addPathSegment);
    new TreeMap<>(query).forEach(url::addQueryParameter);
    return url.build().toString();
  }

  public boolean isLoopback() {
    return LOOPBACK.matcher(base.host()).matches();
  }

  /**
   * Returns whether a secret from the environment may be sent here: only to the configured
   * endpoint, or with none to loopback.
   */
  public boolean isUsersOwn(HarnessContext context) {
    return context
        .endpoint()
        .map(configured -> Origins.same(configured, base.uri()))
        .orElseGet(this::isLoopback);
  }

  public Optional<Credentials> credentials() {
    return Optional.ofNullable(credentials);
  }

  /** Returns a server's words, fit for a message even if it echoed our credentials. */
  public String excerpt(String words) {
    String safe = words;
    if (credentials != null && !credentials.secret().isEmpty()) {
      safe = safe.replace(encoded(credentials), "***").replace(credentials.secret(), "***");
    }
    return Text.excerpt(safe);
  }

  Optional<String> authorization() {
    return credentials()
        .map(given -> (given.username().isPresent() ? "Basic " : "Bearer ") + encoded(given));
  }

  private static String encoded(Credentials credentials) {
    return credentials
        .username()
        .map(
            user ->
                Base64.getEncoder()
                    .encodeToString((user + ":" + credentials.secret()).getBytes(UTF_8)))
        .orElse(credentials.secret());
  }

  @Override
  public String toString() {
    return base.toString().replaceFirst("/$", "");
  }
}
