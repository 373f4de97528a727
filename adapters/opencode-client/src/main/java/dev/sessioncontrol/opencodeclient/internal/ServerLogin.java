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

  /** Does the same for OpenCode 2, which makes a password up if there is none. */
  public Optional<Credentials> ofGeneration2(HarnessContext context) {
    return password(context, product.variable("PASSWORD"))
        .or(() -> password(context, passwordVariable()))
        .map(this::ofUsualUser);
  }

  /** Does the same for a server of any generation. */
  public Optional<Credentials> of(HarnessContext context) {
    return ofGeneration1(context)
        .or(() -> product.hasGeneration2() ? ofGeneration2(context) : Optional.empty());
  }

  public Credentials ofUsualUser(String password) {
    return Credentials.basic(product.word(), password);
  }

  private static Optional<String> password(HarnessContext context, String variable) {
    return Optional.ofNullable(context.environment().get(variable))
        .filter(password -> !password.isEmpty());
  }
}
