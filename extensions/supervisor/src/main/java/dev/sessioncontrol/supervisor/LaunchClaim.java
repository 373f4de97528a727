package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.supervisor.internal.Variables;
import java.util.Map;
import java.util.Optional;

/** What a caller shows to prove that it is a certain launch. */
public final class LaunchClaim {
  private final String terminal;
  private final String paneKey;
  private final String token;

  private LaunchClaim(String terminal, String paneKey, String token) {
    this.terminal = requireNonNull(terminal, "terminal");
    this.paneKey = requireNonNull(paneKey, "paneKey");
    this.token = requireNonNull(token, "token");
  }

  public static LaunchClaim of(String terminal, String paneKey, String token) {
    return new LaunchClaim(terminal, paneKey, token);
  }

  /** Returns the claim that a launch left in an environment, if it left one. */
  public static Optional<LaunchClaim> in(Map<String, String> environment) {
    String terminal = environment.get(Variables.TERMINAL);
    String paneKey = environment.get(Variables.PANE_KEY);
    String token = environment.get(Variables.TOKEN);
    return terminal == null || paneKey == null || token == null
        ? Optional.empty()
        : Optional.of(of(terminal, paneKey, token));
  }

  /** Returns the id of the session, as the caller gave it. */
  public String terminal() {
    return terminal;
  }

  public String paneKey() {
    return paneKey;
  }

  public String token() {
    return token;
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "LaunchClaim[terminal=" + terminal + ", paneKey=" + paneKey + "]";
  }
}
