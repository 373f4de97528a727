package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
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
    return workplace.underServerLock(this::findOrStart);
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
              + ". Use that hostname or another port, or stop that server, process "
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
    checkMayStart(program, deadline);
    ServerAddress address = workplace.address();
    Path log = file("log");
    // A database that cannot be told is no obstacle. It only helps a listing later on.
    Path database =
        RunFailures.orReport(() -> Database.of(workplace.context()), unknown -> {})
            .map(Database::file)
            .orElse(null);
    // Never in a project's folder, whose own settings would apply to the server.
    ProcessIdentity process =
        workplace.launch(program, Arguments.serve(address), workplace.state().root(), log);
    SavedServer server =
        new SavedServer(address, address.url(), process, Instant.now(), log, database);
    try {
      workplace.state().write(file("json"), server.toJson());
      return awaitHealth(server, deadline);
    } catch (SessionControlException e) {
      process.abandon();
      throw e;
    }
  }

  /** Asks for the version anew each time, since a later one upgrades the store as it starts. */
  private void checkMayStart(Program program, Deadline deadline) {
    Version later;
    try (HarnessProgram asked = new HarnessProgram(workplace.context(), "opencode")) {
      later = asked.version(deadline).filter(AbstractOpenCodeClient::isLater).orElse(null);
    }
    if (later == null) {
      return;
    }
    if (later.major() > 2) {
      throw RunsClient.later(program.path(), later);
    }
    Optional<Database> old =
        Database.of(workplace.context()).filter(database -> database.awaitsUpgrade(deadline));
    if (old.isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "%s is OpenCode %s, and would upgrade OpenCode 1's %s for good. To have that done, run it yourself once."
              .formatted(program.path(), later, old.get().file()));
    }
    if (RunsClient.LOGIN.ofGeneration2(workplace.context()).isEmpty()) {
      throw Checks.badArgument(
          "OpenCode 2 serves only with a password. Set %s to one of your choice, for this call and the later ones."
              .formatted(RunsClient.LOGIN.passwordVariable()));
    }
  }

  private RunServer awaitHealth(SavedServer server, Deadline deadline) {
    while (true) {
      Optional<String> version = probe(deadline);
      if (!server.isAlive()) {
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
    for (Duration patience = FIRST_PATIENCE; ; patience = patience.multipliedBy(2)) {
      try {
        Deadline soon =
            patience.compareTo(deadline.remaining()) < 0 ? Deadline.after(patience) : deadline;
        return workplace
            .connect(workplace.address().url(), soon)
            .map(RunsClient.Connection::version);
      } catch (SessionControlException e) {
        if (e.reason() != Reason.TIMED_OUT || deadline.expired()) {
          throw e;
        }
      }
    }
  }
}
