package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.supervisor.internal.Variables;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  /**
   * Returns a claim to be a session, in a pane, by a launch's secret. {@link Supervisor#verify}
   * checks it.
   */
  public static LaunchClaim of(String terminal, String paneKey, String token) {
    return new LaunchClaim(terminal, paneKey, token);
  }

  /** Returns the claim that a launch left in an environment, if it left one. */
  public static Optional<LaunchClaim> fromEnvironment(Map<String, String> environment) {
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

  /** Returns the name of the pane that the caller says it runs in. */
  public String paneKey() {
    return paneKey;
  }

  /** Returns the launch's secret. Keep it out of files, logs and argument lists. */
  public String token() {
    return token;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LaunchClaim that
        && terminal.equals(that.terminal)
        && paneKey.equals(that.paneKey)
        && token.equals(that.token);
  }

  @Override
  public int hashCode() {
    return Objects.hash(terminal, paneKey);
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "LaunchClaim[terminal=" + terminal + ", paneKey=" + paneKey + "]";
  }
}
