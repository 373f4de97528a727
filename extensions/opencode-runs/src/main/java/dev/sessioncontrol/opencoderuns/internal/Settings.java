package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the builder and the environment say. */
public record Settings(
    HarnessContext context,
    ServerAddress address,
    Path stateFolder,
    @Nullable Path configuration,
    Map<String, Purpose> purposes,
    Duration timeout) {
  static final String PASSWORD_VARIABLE = "OPENCODE_SERVER_PASSWORD";

  public static Path stateFolder(HarnessContext context) {
    return context
        .pathVariable("SESSION_CONTROL_RUNS_DIR")
        .or(
            () ->
                ownFolder(context, "XDG_STATE_HOME", ".local/state")
                    .map(own -> own.resolve("opencode-runs")))
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "Runs need a state folder. Set HOME or SESSION_CONTROL_RUNS_DIR."));
  }

  /** A relative XDG path is void, as that standard says: it would move with the caller's folder. */
  static Optional<Path> ownFolder(HarnessContext context, String variable, String underHome) {
    return context
        .pathVariable(variable)
        .filter(unused -> Path.of(context.variable(variable).orElseThrow()).isAbsolute())
        .or(() -> context.userHome().map(home -> home.resolve(underHome)))
        .map(base -> base.resolve("session-control"));
  }

  @Nullable Credentials credentials() {
    String password = context.environment().getOrDefault(PASSWORD_VARIABLE, "");
    return password.isEmpty()
        ? null
        : Credentials.basic(
            context.variable("OPENCODE_SERVER_USERNAME").orElse("opencode"), password);
  }

  void checkBind() {
    if (!address.isLoopback() && context.variable(PASSWORD_VARIABLE).isEmpty()) {
      throw Checks.badArgument(
          "A server on "
              + address.hostname()
              + " would let other machines run commands here. Set "
              + PASSWORD_VARIABLE
              + ", or bind 127.0.0.1.");
    }
  }
}
