package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real OpenCode does beside the library, and what becomes of a private server. */
class OpenCodeSafetyIT {
  @AutoClose private final RealOpenCode openCode;
  private final Lab lab;

  OpenCodeSafetyIT(@TempDir Path folder) throws IOException, InterruptedException {
    openCode = new RealOpenCode(folder);
    openCode.rememberVersion();
    lab = openCode.lab;
  }

  private static SessionPlan planDelete(SessionControl control, SessionRef session) {
    return control.plan(SessionVerb.DELETE, SessionMutation.of(session));
  }

  @Test
  void aTurnThroughTheApiRoutesIsBusyAndCanBeStopped() throws Exception {
    SessionRef session = openCode.createForApi();
    openCode.promptThroughApi(session, "SLOW");
    SessionMutation stopping = SessionMutation.builder(session).whenBusy(WhenBusy.STOP).build();

    try (SessionControl given = openCode.through(openCode.server()).build();
        SessionControl own = openCode.open()) {
      assertThat(List.of(planDelete(given, session), planDelete(own, session)))
          .extracting(SessionPlan::activity)
          .containsOnly(Activity.BUSY);
      failure(Reason.IN_USE, Effect.NONE, () -> own.mutate(SessionVerb.DELETE, stopping));
      failure(Reason.IN_USE, Effect.NONE, () -> given.delete(session));
      assertThat(openCode.runsThroughApi(session)).isTrue();

      assertThat(given.mutate(SessionVerb.DELETE, stopping).notices())
          .extracting(Notice::code)
          .contains(Notice.TURN_STOPPED);
      Lab.await("the stream to be cut", () -> openCode.model.slowStreamsCut.get() == 1);
    }
  }

  @Test
  void aRunThatIsPromptedThroughTheApiRoutesWorksUntilItIsStopped() throws Exception {
    openCode.createForApi();
    try (OpenCodeRuns runs = openCode.runsOn(openCode.server().url.getPort())) {
      Run run = runs.start(RunRequest.builder(lab.project).branch("topic").build()).run();
      SessionRef session = SessionRef.of(HarnessId.OPENCODE, run.session());
      openCode.chooseMockForApi(session);
      openCode.promptThroughApi(session, "SLOW");
      assertThat(runs.list().runs()).extracting(Run::status).containsExactly(RunStatus.WORKING);

      runs.stop(RunSelector.of(run));

      assertThat(openCode.runsThroughApi(session)).isFalse();
    }
  }

  @Test
  void aTurnThroughTheApiRoutesCountsAsUse() throws Exception {
    SessionRef session = openCode.createForApi();
    try (SessionControl given = openCode.through(openCode.server()).build();
        SessionControl own = openCode.open()) {
      for (SessionControl control : List.of(given, own)) {
        SessionMutation planned =
            SessionMutation.builder(session).expecting(planDelete(control, session)).build();
        Instant cutoff = Instant.now().minusMillis(1);
        openCode.promptThroughApi(session, "hello");
        Lab.await("the turn to end", () -> !openCode.runsThroughApi(session));

        failure(Reason.STALE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, planned));
        SessionPlan again = planDelete(control, session);
        assertThat(again.activity()).isEqualTo(Activity.IDLE);
        assertThat(again.row().orElseThrow().updatedAt())
            .as("what a prune goes by")
            .isAfter(cutoff);
      }
      SessionMutation planned =
          SessionMutation.builder(session).expecting(planDelete(own, session)).build();
      assertThat(given.mutate(SessionVerb.DELETE, planned).changed())
          .as("a plan holds for the other door too")
          .isTrue();
    }
  }

  @Test
  void aPinFromTheTerminalInterfaceShowsInTheRow() throws Exception {
    // At noon, the session stays one of "Today".
    lab.environment.put("TZ", "Etc/GMT%+d".formatted(LocalTime.now(ZoneOffset.UTC).getHour() - 12));
    SessionRef session = openCode.create("quince");
    try (SessionControl given = openCode.through(openCode.server()).build();
        SessionControl own = openCode.open();
        Screen screen = new Screen(lab, own.resumeCommand(session).toShellLine())) {
      screen.await("hello");
      screen.press("C-x");
      screen.press("l");
      screen.await("Today");
      screen.press("C-f");
      Lab.await(
          "the pin to be saved",
          () ->
              Files.exists(openCode.pins())
                  && Files.readString(openCode.pins()).contains(session.id()));

      assertThat(given.find(session).flatMap(SessionRow::pinned)).contains(true);
      assertThat(own.find(session).flatMap(SessionRow::pinned)).contains(true);
    }
  }

  @Test
  void theDiffOfAnUndoIsNamedAsACopyThatRemains() throws Exception {
    SessionRef session = openCode.create("undone");
    String route = "/session/" + session.id();
    String message =
        openCode
            .server()
            .send("GET", route + "/message", lab.project, null)
            .at("/0/info/id")
            .asText();
    openCode.server().send("POST", route + "/revert", lab.project, Map.of("messageID", message));
    Path diff =
        openCode.database().resolveSibling("storage/session_diff/" + session.id() + ".json");

    try (SessionControl control = openCode.through(openCode.server()).build()) {
      assertThat(control.delete(session).notices())
          .filteredOn(notice -> notice.code().equals(Notice.COPY_REMAINS))
          .singleElement()
          .asString()
          .contains(diff.toString());
    }
    assertThat(diff).exists();
  }

  @Test
  void aPrivateServerFinishesADeleteThatIsInterruptedHalfway() throws Exception {
    SessionRef parent = openCode.server().create(lab.project, Map.of());
    for (int n = 0; n < 200; n++) {
      openCode.server().create(lab.project, Map.of("parentID", parent.id()));
    }
    openCode.stopServer();

    try (SessionControl control = openCode.open()) {
      FutureTask<Boolean> changed = new FutureTask<>(() -> control.delete(parent).changed());
      Thread caller = new Thread(changed);
      caller.start();
      Lab.await("the first child to go", () -> changed.isDone() || sessionsLeft() < 201);
      caller.interrupt();

      assertThat(changed.get()).isTrue();
      assertThat(sessionsLeft()).isZero();
    }
  }

  private int sessionsLeft() throws SQLException {
    return Lab.sql(openCode.database(), "SELECT id FROM session").size();
  }

  @Test
  void aPrivateServerDoesNotGoOnChangingADatabaseThatWasMovedAway() throws Exception {
    try (SessionControl control = openCode.open()) {
      control.newSession(HarnessId.OPENCODE, lab.project);
      openCode.moveStoreAside();

      assertThat(control.newSession(HarnessId.OPENCODE, lab.project).changed()).isTrue();
    }
    assertThat(Lab.sql(lab.home.resolve("aside/opencode.db"), "SELECT id FROM session")).hasSize(1);
  }

  @Test
  void aPrivateServerEndsWhenItsJvmIsKilled() throws Exception {
    Process jvm =
        lab.process(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    Host.class.getName()))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<ProcessHandle> family = List.of();
    try {
      assertThat(jvm.inputReader().readLine()).startsWith("ses");
      List<ProcessHandle> started = jvm.descendants().toList();
      family = started;
      assertThat(started).isNotEmpty();

      jvm.destroyForcibly();

      Lab.await(
          "the private server to end", () -> started.stream().noneMatch(RunningProcess::runs));
    } finally {
      Lab.stop(jvm);
      Lab.kill(family);
    }
  }

  /** Makes a change, and then stays with its control open. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws IOException {
      try (SessionControl control =
          LocalSessionControl.builder().timeout(Duration.ofSeconds(90)).build()) {
        System.out.println(control.newSession(HarnessId.OPENCODE, Path.of(".")).ref().id());
        System.in.read();
      }
    }
  }
}
