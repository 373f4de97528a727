package dev.sessioncontrol.opencodeclient.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Optional;

/** The variables from which a product's server and its clients take their credentials. */
public record ServerLogin(Product product) {
  public String userVariable() {
    return product.variable("SERVER_USERNAME");
  }

  public String passwordVariable() {
    return product.variable("SERVER_PASSWORD");
  }

  /** Returns those of every generation. Version 2 prefers one of its own, with the usual user. */
  public List<String> passwordVariables() {
    return product.hasGeneration2()
        ? List.of(passwordVariable(), product.variable("PASSWORD"))
        : List.of(passwordVariable());
  }

  /**
   * Returns what a server of the first generation asks for if it is started in this environment.
   */
  public Optional<Credentials> ofGeneration1(HarnessContext context) {
    String user = context.variable(userVariable()).orElse(product.word());
    return password(context, passwordVariable()).map(password -> Credentials.basic(user, password));
  }

  /** Does the same for a server of any generation. */
  public Optional<Credentials> of(HarnessContext context) {
    return ofGeneration1(context)
        .or(
            () ->
                passwordVariables().stream()
                    .flatMap(variable -> password(context, variable).stream())
                    .findFirst()
                    .map(this::ofUsualUser));
  }

  public Credentials ofUsualUser(String password) {
    return Credentials.basic(product.word(), password);
  }

  private static Optional<String> password(HarnessContext context, String variable) {
    return Optional.ofNullable(context.environment().get(variable))
        .filter(password -> !password.isEmpty());
  }
}
