package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** New and reset through both doors of the real package, from the library and from the CLI jar. */
class OrchestratorIT {
  private static final String SURFACE = "loopback|dm|é 日本||";

  @AutoClose private RealOrchestrator orchestrator;
  @AutoClose private SessionControl control;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    orchestrator = new RealOrchestrator(folder);
    configure(orchestrator.lab);
    control = orchestrator.open();
  }

  void configure(Lab lab) {}

  @ParameterizedTest
  @CsvSource({"NEW, live", "RESET, live", "NEW, cold", "RESET, cold"})
  void theLibraryEndsOneBindingInOneProfile(SessionVerb verb, String door) throws Exception {
    orchestrator.message("default", SURFACE, "other-thread");
    SessionRow row = orchestrator.message("coder", SURFACE, "thread-1");
    if (door.equals("live")) {
      orchestrator.startDaemon();
    }
    SessionMutation mutation = on("loopback|dm|é 日本").profile("coder").build();

    SessionMutationOutcome outcome = control.mutate(verb, mutation);

    assertThat(row.worker()).contains(SessionRef.of(HarnessId.CODEX, "thread-1"));
    assertThat(outcome.changed()).isTrue();
    assertThat(outcome.row()).contains(row.toBuilder().archived(true).build());
    assertThat(outcome.ran())
        .isEqualTo(
            "ended the conversation on %s in profile coder (%s) [%s]",
            SURFACE, verb.wireName(), door);
    assertThat(orchestrator.state("coder", SURFACE)).isEqualTo(verb.wireName());
    assertThat(orchestrator.state("default", SURFACE)).isEqualTo("live");
    Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.mutate(verb, mutation));
  }

  @Test
  void theCliResetsLiveAndAfterACrashStartsAnewCold() throws Exception {
    Lab lab = orchestrator.lab;
    orchestrator.message("default", SURFACE, "thread-1");
    orchestrator.startDaemon();

    JsonNode listed = lab.cliJson("list", "--harness", "orchestrator").at("/sessions/0");
    JsonNode reset = lab.cliJson("reset", "orchestrator", "--surface", SURFACE, "--yes");

    assertThat(listed.path("surface").asText()).isEqualTo(SURFACE);
    assertThat(listed.at("/worker/id").asText()).isEqualTo("thread-1");
    assertThat(reset.path("session")).isEqualTo(listed.path("id"));
    assertThat(reset.path("ran").asText()).endsWith("(reset) [live]");
    assertThat(orchestrator.state("default", SURFACE)).isEqualTo("reset");

    orchestrator.killDaemon();
    String next = orchestrator.message("default", SURFACE, "thread-2").ref().id();
    assertThat(lab.cli("new", "orchestrator", next, "--dry-run").succeeded().out())
        .startsWith("would end orchestrator " + next);
    JsonNode renewed = lab.cliJson("new", "orchestrator", next, "--yes");
    Lab.Run repeat = lab.cli("--json", "new", "orchestrator", "--surface", SURFACE, "--yes");

    assertThat(orchestrator.root.resolve("orchestrator.lock")).as("the stale lock").exists();
    assertThat(renewed.path("session").asText())
        .isEqualTo(next)
        .isNotEqualTo(listed.path("id").asText());
    assertThat(renewed.path("ran").asText()).endsWith("(new) [cold]");
    assertThat(orchestrator.state("default", SURFACE)).isEqualTo("new");
    assertThat(repeat.exitCode()).isEqualTo(2);
    assertThat(repeat.json().at("/error/reason").asText()).isEqualTo("NOT_FOUND");
  }

  @Test
  void aDaemonWhoseProcessIdMeansNothingHereIsStillAsked() throws Exception {
    orchestrator.message("default", SURFACE, "thread-1");
    orchestrator.startDaemon();
    renumberLock(Integer.MAX_VALUE);

    assertThat(control.mutate(SessionVerb.RESET, on(SURFACE).build()).ran()).endsWith("[live]");
  }

  @Test
  void aProcessThatInheritedACrashedDaemonsIdIsNotTakenForIt() throws Exception {
    orchestrator.message("default", SURFACE, "thread-1");
    orchestrator.startDaemon();
    orchestrator.killDaemon();
    renumberLock(ProcessHandle.current().pid());

    assertThat(control.mutate(SessionVerb.RESET, on(SURFACE).build()).ran()).endsWith("[cold]");
  }

  /** Makes the lock one that was taken a year ago, under another process id. */
  private void renumberLock(long pid) throws IOException {
    Path lock = orchestrator.root.resolve("orchestrator.lock");
    ObjectNode lease = (ObjectNode) Lab.parse(Files.readString(lock));
    Instant taken = Instant.parse(lease.path("started_at").asText()).minus(Duration.ofDays(365));
    Files.writeString(lock, lease.put("pid", pid).put("started_at", taken.toString()).toString());
  }

  @Test
  void aStuckDaemonHasAnUnknownEffectBecauseItActsLater() throws Exception {
    orchestrator.message("default", SURFACE, "thread-1");
    orchestrator.startDaemon();
    orchestrator.signalDaemon("STOP");

    Lab.failure(
        Reason.TIMED_OUT,
        Effect.UNKNOWN,
        () ->
            control.mutate(SessionVerb.RESET, on(SURFACE).timeout(Duration.ofSeconds(2)).build()));

    assertThat(orchestrator.state("default", SURFACE)).isEqualTo("live");
    orchestrator.signalDaemon("CONT");
    Lab.await("the late reset", () -> orchestrator.state("default", SURFACE).equals("reset"));
  }

  @Test
  void aDaemonThatCannotSaveHasEndedTheBindingInMemory() throws Exception {
    orchestrator.message("default", SURFACE, "thread-1");
    orchestrator.startDaemon();
    Lab.sql(
        orchestrator.root.resolve("state.db"),
        "CREATE TRIGGER full BEFORE INSERT ON gateway_routing BEGIN SELECT raise(ABORT, 'disk is"
            + " full'); END");
    Executable reset = () -> control.mutate(SessionVerb.RESET, on(SURFACE).build());

    assertThat(Lab.failure(Reason.DOOR_FAILED, Effect.UNKNOWN, reset))
        .hasMessageContaining("disk is full");
    assertThat(Lab.failure(Reason.NOT_FOUND, Effect.NONE, reset))
        .hasMessageContaining("no live conversation");
    assertThat(orchestrator.state("default", SURFACE)).isEqualTo("live");
  }

  @Test
  void thePackageWithoutItsSdkIsNotInstalled() throws Exception {
    orchestrator.message("default", SURFACE, "thread-1");
    Path bare =
        Lab.installed("orchestrator-" + RealOrchestrator.VERSION + "/package/bin/orchestrator.mjs");

    try (SessionControl broken =
        orchestrator.lab.control().program(HarnessId.ORCHESTRATOR, bare).build()) {
      assertThat(
              Lab.failure(
                  Reason.NOT_INSTALLED,
                  Effect.NONE,
                  () -> broken.mutate(SessionVerb.RESET, on(SURFACE).build())))
          .hasMessageContaining("supercode-harness-sdk");
    }
    assertThat(control.harnesses())
        .filteredOn(info -> info.id().equals(HarnessId.ORCHESTRATOR))
        .extracting(HarnessInfo::version)
        .containsExactly(Optional.of(RealOrchestrator.VERSION));
  }

  private static SessionMutation.Builder on(String surface) {
    return SessionMutation.builder(HarnessId.ORCHESTRATOR).surface(surface);
  }
}
