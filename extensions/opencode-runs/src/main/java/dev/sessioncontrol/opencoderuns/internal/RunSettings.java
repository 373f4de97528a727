package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of the runs, from the builder and the environment. */
public record RunSettings(
    HarnessContext context,
    ServerAddress address,
    Path stateFolder,
    @Nullable Path configuration,
    Map<String, Purpose> purposes,
    Duration timeout) {

  public static Path stateFolder(HarnessContext context) {
    return context
        .pathVariable("SESSION_CONTROL_RUNS_DIR")
        .or(
            () ->
                new UserFolders(context.environment())
                    .state()
                    .map(state -> state.resolve("session-control/opencode-runs")))
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "Runs need a state folder. Set HOME or SESSION_CONTROL_RUNS_DIR."));
  }

  void checkBind() {
    if (!address.isLoopback() && context.variable(ServerLogin.PASSWORD_VARIABLE).isEmpty()) {
      throw Checks.badArgument(
          "A server on "
              + address.hostname()
              + " would let other machines run commands here. Set "
              + ServerLogin.PASSWORD_VARIABLE
              + ", or bind 127.0.0.1.");
    }
  }
}
