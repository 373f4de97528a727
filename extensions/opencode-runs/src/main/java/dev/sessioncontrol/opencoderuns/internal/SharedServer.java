package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Finds the server, or starts it. */
public record SharedServer(Workplace workplace) {
  private static final Duration POLL = Duration.ofMillis(100);
  // A request that arrives while the server is starting may never be answered.
  private static final Duration FIRST_PATIENCE = Duration.ofMillis(500);

  public RunServer ensure() {
    workplace.checkBind();
    Deadline deadline = workplace.step();
    return workplace.state().locked(file("lock"), deadline, () -> findOrStart(deadline));
  }

  private RunServer findOrStart(Deadline deadline) {
    ServerAddress address = workplace.address();
    // A damaged record is no obstacle: the port itself tells whether a server is there.
    Optional<SavedServer> own =
        RunFailures.orReport(() -> workplace.state().liveServer(address.port()), damaged -> {});
    if (own.isEmpty()) {
      return probe(deadline)
          .map(version -> RunServer.builder(address.url()).version(version).build())
          .orElseGet(() -> start(deadline));
    }
    if (!own.get().address().equals(address)) {
      throw SessionControlException.of(
          Reason.IN_USE,
          "The server on that port is bound as "
              + own.get().url()
              + ". Use that hostname or another port, or end process "
              + own.get().process().pid()
              + ".");
    }
    return awaitHealth(own.get(), deadline);
  }

  private Path file(String extension) {
    return workplace.state().serverFile(workplace.address().port(), extension);
  }

  private RunServer start(Deadline deadline) {
    Program program = workplace.program();
    refuseLater(program, deadline);
    ServerAddress address = workplace.address();
    Path log = file("log");
    // Never in a project's folder, whose own settings would apply to the server.
    ProcessIdentity process =
        workplace.launch(program, Arguments.serve(address), workplace.state().root(), log);
    SavedServer server = new SavedServer(address, address.url(), process, Instant.now(), log);
    try {
      workplace.state().write(file("json"), server.toJson());
      return awaitHealth(server, deadline);
    } catch (SessionControlException e) {
      process.abandon();
      throw e;
    }
  }

  /** Asks anew each time, since the server of OpenCode 2 would upgrade the store as it starts. */
  private void refuseLater(Program program, Deadline deadline) {
    try (HarnessProgram asked = new HarnessProgram(workplace.context(), "opencode")) {
      Optional<Version> later = asked.version(deadline).filter(AbstractOpenCodeClient::isLater);
      if (later.isPresent()) {
        throw RunsClient.later(program.path(), later.get());
      }
    }
  }

  private RunServer awaitHealth(SavedServer server, Deadline deadline) {
    while (true) {
      Optional<String> version = probe(deadline);
      if (!server.process().isAlive()) {
        // The log is not quoted, since an error of the configuration repeats its text.
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            "`opencode serve` ended before it was ready at "
                + server.url()
                + ". See "
                + server.logPath()
                + ".");
      }
      if (version.isPresent()) {
        return server.describe().version(version.get()).build();
      }
      deadline.pause(POLL, "waiting for `opencode serve`, whose log is " + server.logPath());
    }
  }

  private Optional<String> probe(Deadline deadline) {
    RunsClient client = workplace.client(workplace.address().url());
    for (Duration patience = FIRST_PATIENCE; ; patience = patience.multipliedBy(2)) {
      try {
        return client.versionIfListening(
            patience.compareTo(deadline.remaining()) < 0 ? Deadline.after(patience) : deadline);
      } catch (SessionControlException e) {
        if (e.reason() != Reason.TIMED_OUT || deadline.expired()) {
          throw e;
        }
      }
    }
  }
}
