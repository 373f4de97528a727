package dev.sessioncontrol.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;

/** Decides from its head alone whether an HTTP request is let in. */
public final class HttpGate {
  private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:.]+]|[^:\\[\\]]+)(:[0-9]+)?");
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1]");
  private static final Pattern ADDRESS = Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[.*]");
  private static final String SCHEME = "Bearer ";

  private final byte[] token;
  private final Set<String> hostNames;
  private final boolean loopback;

  public HttpGate(String token, Set<String> hostNames, boolean loopback) {
    this.token = token.getBytes(UTF_8);
    this.hostNames = hostNames;
    this.loopback = loopback;
  }

  void check(HttpRequest request) throws Failure {
    String host = only(request, "Host").toLowerCase(Locale.ROOT);
    if (!isOurs(host)) {
      throw Failure.notLetIn(403, "The Host header is not one of this server's names.");
    }
    if (request.containsHeader("Origin")
        && !only(request, "Origin").equalsIgnoreCase("http://" + host)) {
      throw Failure.notLetIn(403, "A page from another origin may not call this server.");
    }
    String given = only(request, "Authorization");
    if (!given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        || !MessageDigest.isEqual(
            given.substring(SCHEME.length()).strip().getBytes(UTF_8), token)) {
      throw Failure.notLetIn(401, "The server's token is needed, as Authorization: Bearer.");
    }
  }

  /** A page can point its own name at this machine, but not an address. A tunnel moves the port. */
  private boolean isOurs(String hostAndPort) {
    Matcher parts = HOST.matcher(hostAndPort);
    if (!parts.matches()) {
      return false;
    }
    String host = parts.group(1);
    return hostNames.contains(host)
        || LOOPBACK.matcher(host).matches()
        || (!loopback && ADDRESS.matcher(host).matches());
  }

  private static String only(HttpRequest request, String name) {
    Header[] headers = request.getHeaders(name);
    return headers.length == 1 ? String.valueOf(headers[0].getValue()) : "";
  }
}
