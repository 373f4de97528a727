package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens.
 *
 * @param hostname in lower case, and without the brackets of an IPv6 address
 */
public record ServerAddress(String hostname, int port) {
  private static final String PORT_VARIABLE = "SESSION_CONTROL_RUNS_PORT";
  private static final int DEFAULT_PORT = 4199;
  private static final int HIGHEST_PORT = 65535;
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|::1|127(\\.(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)){3}");
  private static final Pattern HOST = Pattern.compile("[a-z0-9:][a-z0-9:.-]{0,252}");

  public static ServerAddress resolve(
      @Nullable String hostname, @Nullable Integer port, HarnessContext context) {
    String host =
        (hostname != null
                ? hostname
                : context.variable("SESSION_CONTROL_RUNS_HOST").orElse("127.0.0.1"))
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^\\[(.*:.*)]$", "$1");
    int number =
        port != null
            ? port("port", port.toString())
            : context
                .variable(PORT_VARIABLE)
                .map(text -> port(PORT_VARIABLE, text))
                .orElse(DEFAULT_PORT);
    ServerAddress address = new ServerAddress(host, number);
    if (!HOST.matcher(host).matches() || !address.hasUrl()) {
      // Not repeated, since a URL given by mistake may hold a password.
      throw Checks.badArgument("hostname must be a host's name or address alone, as in 127.0.0.1.");
    }
    return address;
  }

  /** A wildcard can be bound, but not every system can connect to one. */
  static URI toReach(URI url) {
    return URI.create(
        url.toString().replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:"));
  }

  URI url() {
    return URI.create(
        "http://" + (hostname.contains(":") ? "[" + hostname + "]" : hostname) + ":" + port);
  }

  boolean isLoopback() {
    return LOOPBACK.matcher(hostname).matches();
  }

  private boolean hasUrl() {
    try {
      return url().getHost() != null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static int port(String source, String text) {
    int port = text.strip().matches("\\d{1,5}") ? Integer.parseInt(text.strip()) : 0;
    if (port < 1 || port > HIGHEST_PORT) {
      throw Checks.badArgument(
          source
              + " must be a number from 1 to "
              + HIGHEST_PORT
              + ", but is "
              + Text.quoted(text)
              + ".");
    }
    return port;
  }
}
