package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings, the files, the servers and the program that every operation works with. */
public record Workplace(
    HarnessContext context,
    ServerAddress address,
    Path stateFolder,
    @Nullable Path configuration,
    Map<String, Purpose> purposes,
    Duration timeout,
    Http http) {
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
    if (!address.isLoopback() && context.variable(RunsClient.LOGIN.passwordVariable()).isEmpty()) {
      throw Checks.badArgument(
          "A server on "
              + address.hostname()
              + " would let other machines run commands here. Set "
              + RunsClient.LOGIN.passwordVariable()
              + ", or bind 127.0.0.1.");
    }
  }

  RunFiles state() {
    return new RunFiles(stateFolder);
  }

  RunsClient client(URI url) {
    Credentials login = RunsClient.LOGIN.ofGeneration1(context).orElse(null);
    return new RunsClient(http, new Endpoint(ServerAddress.toReach(url), login));
  }

  Program program() {
    return Program.locate(context, "opencode");
  }

  /** Starts OpenCode in a folder so that it outlives this process and its terminal. */
  ProcessIdentity launch(Program program, List<String> arguments, Path folder, Path log) {
    Map<String, String> variables = new HashMap<>(context.environment());
    variables.put("PWD", folder.toString());
    return new Command(program, arguments, variables, folder).startDetached(log);
  }

  /** Waits for a branch's lock, which is a step, and then does the work as another. */
  <T> T underLockOf(String branch, Function<Deadline, T> work) {
    return state().locked(state().branchFile(branch, "lock"), step(), () -> work.apply(step()));
  }

  /** Returns the deadline of a step that begins now. */
  Deadline step() {
    return Deadline.after(timeout);
  }
}
