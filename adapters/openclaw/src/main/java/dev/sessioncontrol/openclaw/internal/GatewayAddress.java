package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Endpoint;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a gateway listens, and what it is sent to let us in.
 *
 * @param url with the scheme {@code ws} or {@code wss}
 * @param credentials a bearer token, or Basic credentials of which only the password counts
 */
record GatewayAddress(String url, @Nullable Credentials credentials) {
  static final String URL_VARIABLE = "OPENCLAW_GATEWAY_URL";
  static final String TOKEN_VARIABLE = "OPENCLAW_GATEWAY_TOKEN";
  static final String PASSWORD_VARIABLE = "OPENCLAW_GATEWAY_PASSWORD";

  static final String PORT_VARIABLE = "OPENCLAW_GATEWAY_PORT";
  private static final String DEFAULT_PORT = "18789";

  /** Takes what the caller gave, and the rest from where OpenClaw's own clients take it. */
  static GatewayAddress resolve(StoreAddress given, Optional<OpenClawHome> home) {
    String url =
        given
            .baseUrl()
            .map(GatewayAddress::urlOf)
            .or(() -> home.flatMap(GatewayAddress::namedUrl))
            .orElseGet(() -> configuredUrl(home.orElseThrow()));

    Optional<Credentials> credentials =
        given.credentials().or(() -> secretFor(url, home, given.context()));
    return new GatewayAddress(url, credentials.orElse(null));
  }

  static String urlOf(URI baseUrl) {
    return checked("baseUrl", baseUrl.toString());
  }

  /** Returns whether OpenClaw's own clients come here without being told to. */
  boolean isImpliedBy(Optional<OpenClawHome> home) {
    return home.filter(known -> known.variables().get(URL_VARIABLE).isEmpty())
        .filter(known -> configuredUrl(known).equals(url))
        .isPresent();
  }

  /** Returns the same place as HTTP knows it. */
  Endpoint endpoint() {
    return new Endpoint(URI.create(url.replaceFirst("^ws", "http")), credentials);
  }

  /** Returns the secret, if there is one, under the name for its kind. */
  Map<String, String> secretAs(String token, String password) {
    return credentials == null
        ? Map.of()
        : Map.of(credentials.username().isEmpty() ? token : password, credentials.secret());
  }

  /** Returns a failure whose words go on from "The gateway at" and this address. */
  SessionControlException failure(Reason reason, String words) {
    return SessionControlException.of(reason, "The gateway at " + url + " " + words);
  }

  @Override
  public String toString() {
    return url;
  }

  private static Optional<Credentials> secretFor(
      String url, Optional<OpenClawHome> home, HarnessContext context) {
    // The config's secret is for the config's gateway, and goes to no other.
    if (home.isPresent() && configuredUrl(home.get()).equals(url)) {
      return configuredSecret(home.get().config()).or(() -> secretIn(home.get().variables()::get));
    }
    // One in the state folder's file of variables also goes to the gateway that a variable names.
    if (home.isPresent() && namedUrl(home.get()).equals(Optional.of(url))) {
      return secretIn(home.get().variables()::get);
    }
    return new GatewayAddress(url, null).endpoint().isUsersOwn(context)
        ? secretIn(name -> context.variable(name).map(String::strip))
        : Optional.empty();
  }

  private static Optional<String> namedUrl(OpenClawHome home) {
    return home.variables().get(URL_VARIABLE).map(named -> checked(URL_VARIABLE, named));
  }

  private static String configuredUrl(OpenClawHome home) {
    Config config = home.config();
    Optional<String> remote =
        config.isRemote() ? config.text("gateway", "remote", "url") : Optional.empty();
    if (remote.isPresent()) {
      return checked("gateway.remote.url", remote.get());
    }
    boolean tls = config.text("gateway", "tls", "enabled").equals(Optional.of("true"));
    // The variable may be host:port, as a container's settings leave it.
    String port =
        home.variables()
            .get(PORT_VARIABLE)
            .map(value -> value.substring(value.lastIndexOf(':') + 1))
            .or(() -> config.text("gateway", "port"))
            .orElse(DEFAULT_PORT);
    if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
      throw Checks.badArgument(
          PORT_VARIABLE + " or gateway.port must be a number from 1 to 65535.");
    }
    return (tls ? "wss" : "ws") + "://127.0.0.1:" + port;
  }

  private static Optional<Credentials> configuredSecret(Config config) {
    String section = config.isRemote() ? "remote" : "auth";
    boolean wantsPassword = config.text("gateway", "auth", "mode").equals(Optional.of("password"));
    return secret(
        wantsPassword ? Optional.empty() : config.text("gateway", section, "token"),
        config.text("gateway", section, "password"));
  }

  private static Optional<Credentials> secretIn(Function<String, Optional<String>> variables) {
    return secret(variables.apply(TOKEN_VARIABLE), variables.apply(PASSWORD_VARIABLE));
  }

  private static Optional<Credentials> secret(Optional<String> token, Optional<String> password) {
    return token
        .map(Credentials::bearer)
        .or(() -> password.map(known -> Credentials.basic("", known)));
  }

  /** The error does not repeat the URL, which might hold a secret. */
  private static String checked(String setting, String url) {
    try {
      URI parsed = Checks.baseUrl(new URI(url.replaceFirst("(?i)^ws", "http")));
      return new Endpoint(parsed, null).toString().replaceFirst("^http", "ws");
    } catch (URISyntaxException | SessionControlException e) {
      throw Checks.badArgument(
          setting
              + " must be a ws, wss, http or https URL with no user, password or query, as in"
              + " ws://127.0.0.1:"
              + DEFAULT_PORT
              + ".");
    }
  }
}
