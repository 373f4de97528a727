package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownTest {
  @AutoClose private FakeOpenCode fake;
  private OpenCodeRuns runs;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
    runs = fake.open();
  }

  private ProcessIdentity startServer() throws Exception {
    return ProcessIdentity.of(fake.startOwn().pid().orElseThrow());
  }

  @Test
  void theServerIsEndedOnlyOnceNothingWorksOnIt() throws Exception {
    ProcessIdentity server = startServer();
    Run run = runs.start(fake.driven().build()).run();
    assertThat(failure(Reason.IN_USE, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE)))
        .hasMessageContaining("OPS110-x")
        .hasMessageNotContaining(run.session());

    runs.stop(RunSelector.of(run));
    fake.folders.put("ses_byHand", fake.project.toString());
    Files.createFile(fake.busyMark("ses_byHand"));
    assertThat(failure(Reason.IN_USE, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE)))
        .hasMessageContaining("ses_byHand");
    assertThat(server.isAlive()).isTrue();

    Files.delete(fake.busyMark("ses_byHand"));
    assertThat(runs.stopServer(WhenBusy.REFUSE).flatMap(RunServer::pid)).hasValue(server.pid());
    assertThat(server.isAlive()).isFalse();
    fake.stopListening();
    assertThat(runs.stopServer(WhenBusy.REFUSE)).isEmpty();
  }

  @Test
  void forceStopsTheWorkingRunsFirst() throws Exception {
    ProcessIdentity server = startServer();
    Run run = runs.start(fake.driven().build()).run();
    runs.stopServer(WhenBusy.STOP);
    assertThat(server.isAlive()).isFalse();
    assertThat(fake.busyMark(run.session())).doesNotExist();
    assertThat(runs.get(RunSelector.of(run)).status()).isEqualTo(RunStatus.STOPPED);
  }

  @Test
  void whatCannotBeToldIsEndedOnlyByForceAndThenWithItsDrivers() throws Exception {
    ProcessIdentity server = startServer();
    Path damaged = fake.state().branchFile("other", "json");
    fake.state().write(damaged, new JsonMap());
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE));
    ProcessIdentity driver =
        ProcessIdentity.of(runs.start(fake.driven().build()).run().driverPid().orElseThrow());
    fake.authorization = "Basic other";
    failure(Reason.UNAUTHORIZED, Effect.NONE, () -> runs.stopServer(WhenBusy.REFUSE));
    assertThat(List.of(server, driver)).allMatch(ProcessIdentity::isAlive);

    runs.stopServer(WhenBusy.STOP);
    assertThat(List.of(server, driver)).noneMatch(ProcessIdentity::isAlive);
  }

  @Test
  void aServerOrAProcessThatWeDidNotStartIsLeftAloneEvenByForce() throws Exception {
    failure(Reason.NO_DOOR, Effect.NONE, () -> runs.stopServer(WhenBusy.STOP));

    ProcessIdentity heir = startServer();
    SavedServer saved = fake.state().liveServer(fake.port).orElseThrow();
    fake.state()
        .write(
            fake.state().serverFile(fake.port, "json"),
            saved.toJson().with("pidStart", "the start of an earlier process"));
    failure(Reason.NO_DOOR, Effect.NONE, () -> runs.stopServer(WhenBusy.STOP));
    assertThat(heir.isAlive()).isTrue();
  }
}
