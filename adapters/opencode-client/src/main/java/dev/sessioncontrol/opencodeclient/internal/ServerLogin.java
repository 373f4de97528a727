package dev.sessioncontrol.opencodeclient.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.Optional;

/** The variables from which OpenCode's server and its clients take their credentials. */
public final class ServerLogin {
  public static final String USER_VARIABLE = "OPENCODE_SERVER_USERNAME";
  public static final String PASSWORD_VARIABLE = "OPENCODE_SERVER_PASSWORD";

  /** Version 2 prefers this one, and its user is always the usual one. */
  public static final String PASSWORD_VARIABLE_OF_VERSION_2 = "OPENCODE_PASSWORD";

  public static final String USUAL_USER = "opencode";

  private ServerLogin() {}

  /** Returns what a server that was started in this environment asks for. */
  public static Optional<Credentials> of(HarnessContext context) {
    return password(context, PASSWORD_VARIABLE)
        .map(
            password ->
                Credentials.basic(context.variable(USER_VARIABLE).orElse(USUAL_USER), password));
  }

  /** Does the same for the variable that only version 2 reads. */
  public static Optional<Credentials> ofVersion2(HarnessContext context) {
    return password(context, PASSWORD_VARIABLE_OF_VERSION_2)
        .map(password -> Credentials.basic(USUAL_USER, password));
  }

  private static Optional<String> password(HarnessContext context, String variable) {
    return Optional.ofNullable(context.environment().get(variable))
        .filter(password -> !password.isEmpty());
  }
}
