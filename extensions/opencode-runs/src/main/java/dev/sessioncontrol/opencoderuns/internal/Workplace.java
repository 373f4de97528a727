package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The settings, the files, the servers and the program that every operation works with. */
public record Workplace(RunSettings settings, Http http) {
  RunFiles state() {
    return new RunFiles(settings.stateFolder());
  }

  ServerAddress address() {
    return settings.address();
  }

  RunsClient client(URI url) {
    Credentials login = ServerLogin.of(settings.context()).orElse(null);
    return new RunsClient(http, new Endpoint(ServerAddress.toReach(url), login));
  }

  Program program() {
    return Program.locate(settings.context(), "opencode");
  }

  /** Starts OpenCode in a folder so that it outlives this process and its terminal. */
  ProcessIdentity launch(Program program, List<String> arguments, Path folder, Path log) {
    Map<String, String> variables = new HashMap<>(settings.context().environment());
    variables.put("PWD", folder.toString());
    return new Command(program, arguments, variables, folder).startDetached(log);
  }

  /** Waits for a branch's lock, which is a step, and then does the work as another. */
  <T> T underLockOf(String branch, Function<Deadline, T> work) {
    return state().locked(state().branchFile(branch, "lock"), step(), () -> work.apply(step()));
  }

  /** Returns the deadline of a step that begins now. */
  Deadline step() {
    return Deadline.after(settings.timeout());
  }
}
