package dev.sessioncontrol.opencodeclient.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.Optional;

/** The variables from which OpenCode's server and its clients take their credentials. */
public final class ServerLogin {
  public static final String USER_VARIABLE = "OPENCODE_SERVER_USERNAME";
  public static final String PASSWORD_VARIABLE = "OPENCODE_SERVER_PASSWORD";
  public static final String USUAL_USER = "opencode";

  private ServerLogin() {}

  /** Returns what a server that was started in this environment asks for. */
  public static Optional<Credentials> of(HarnessContext context) {
    return Optional.ofNullable(context.environment().get(PASSWORD_VARIABLE))
        .filter(password -> !password.isEmpty())
        .map(
            password ->
                Credentials.basic(context.variable(USER_VARIABLE).orElse(USUAL_USER), password));
  }
}
