package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Http;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** Returns nothing if no connection to the server can be made. */
  Optional<RunsClient.Connection> connect(URI url, Deadline deadline) {
    return RunsClient.connect(http, ServerAddress.toReach(url), context, deadline);
  }

  /** Returns the client of a server that must be there. */
  RunsClient client(URI url, Deadline deadline) {
    return connect(url, deadline)
        .map(RunsClient.Connection::client)
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.UNREACHABLE, "No server answers at " + url + ". Start it first."));
  }

  /**
   * Returns the client of a run's server, or nothing if that has ended, and its turns with it. One
   * that lives where we cannot connect may still be working, and is a failure.
   */
  Optional<RunsClient> clientUnlessEnded(URI url, Deadline deadline) {
    Optional<RunsClient> client = connect(url, deadline).map(RunsClient.Connection::client);
    Optional<SavedServer> hidden =
        client.isPresent() ? Optional.empty() : state().serverAt(url).filter(SavedServer::isAlive);
    if (hidden.isPresent()) {
      throw SessionControlException.of(
          Reason.UNREACHABLE,
          "The server, process %s, is running but cannot be reached at %s. See %s."
              .formatted(hidden.get().process().pid(), url, hidden.get().logPath()));
    }
    return client;
  }

  Program program() {
    return Program.locate(context, "opencode");
  }

  /** Starts OpenCode in a folder so that it outlives this process and its terminal. */
  ProcessIdentity launch(Program program, List<String> arguments, Path folder, Path log) {
    return command(program, arguments, folder).startDetached(log);
  }

  Command command(Program program, List<String> arguments, Path folder) {
    Map<String, String> variables = new HashMap<>(context.environment());
    variables.put("PWD", folder.toString());
    return new Command(program, arguments, variables, folder);
  }

  /** Waits for a branch's lock, which is a step, and then does the work as another. */
  <T> T underLockOf(String branch, Function<Deadline, T> work) {
    return state().locked(state().branchFile(branch, "lock"), step(), () -> work.apply(step()));
  }

  /** Waits for the lock of the configured server. That and the work are one step. */
  <T> T underServerLock(Function<Deadline, T> work) {
    Deadline deadline = step();
    return state()
        .locked(state().serverFile(address.port(), "lock"), deadline, () -> work.apply(deadline));
  }

  /** Returns the deadline of a step that begins now. */
  Deadline step() {
    return Deadline.after(timeout);
  }
}
