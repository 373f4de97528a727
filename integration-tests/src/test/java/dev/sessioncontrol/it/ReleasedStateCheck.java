package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Build.RELEASED;
import static dev.sessioncontrol.it.Build.TODAY;
import static dev.sessioncontrol.it.JsonAssertions.assertHolds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.LockTable;
import dev.sessioncontrol.nativestore.NativeStore;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.BufferedReader;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the released code stores, opened by today's, which must see all that the release sees. */
class ReleasedStateCheck {
  @TempDir Path folder;

  /** Runs a command of both builds, and returns what the release printed. */
  private static JsonNode seenByBoth(Lab lab, String... arguments) throws Exception {
    JsonNode released = RELEASED.json(lab, arguments);
    assertHolds(TODAY.json(lab, arguments), released);
    return released;
  }

  private Lab withReleasedNativeStore() throws Exception {
    Lab lab = new Lab(folder);
    assertThat(Build.run(lab, RELEASED.nativeStoreUser(lab, "write")).succeeded().out().lines())
        .containsExactly(RELEASED.jar().toString());
    return lab;
  }

  @Test
  void theNativeStoreOpensWhole() throws Exception {
    Lab lab = withReleasedNativeStore();
    String named = NativeStoreUser.NAMED.id();
    RELEASED.json(lab, "rename", "supercode", named, "Renamed");
    RELEASED.json(lab, "archive", "supercode", named);

    JsonNode rows =
        seenByBoth(lab, "list", "--harness", "supercode", "--state", "all").path("sessions");

    assertThat(rows.findValuesAsText("title")).containsExactlyInAnyOrder("Créé", "Renamed");
    assertThat(rows.findValuesAsText("cwd")).containsExactly(lab.project.toString());
    assertThat(rows.findValuesAsText("created_at")).hasSize(2);
    for (JsonNode row : rows) {
      SessionRef ref = SessionRef.of(HarnessId.SUPERCODE, row.path("id").asText());
      assertThat(NativeStore.atDefault(lab.environment).load(ref))
          .isEqualTo(NativeStoreUser.MESSAGES);
    }
    assertThat(seenByBoth(lab, "show", "supercode", named).path("messages")).hasSize(2);
    assertHolds(
        TODAY.json(lab, "unarchive", "supercode", named),
        "{changed: true, row: {title: 'Renamed'}}");
  }

  @ParameterizedTest
  @EnumSource
  void eitherBuildWaitsForTheOthersLockOnTheNativeStore(Build holder) throws Exception {
    Lab lab = withReleasedNativeStore();
    String named = NativeStoreUser.NAMED.id();
    Process holding =
        lab.process(holder.nativeStoreUser(lab, "lock")).redirectErrorStream(true).start();
    try {
      BufferedReader said = holding.inputReader(UTF_8);
      assertThat(said.readLine()).isEqualTo(holder.jar().toString());
      assertThat(said.readLine()).isEqualTo("holding");

      JsonNode kept =
          holder.other().run(lab, "archive", "supercode", named, "--timeout", "3s").json();

      assertHolds(kept, "{error: {reason: 'TIMED_OUT', effect: 'NONE'}}");
      assertThat(kept.at("/error/message").asText()).contains("another writer");
      holding.getOutputStream().close();
      assertHolds(holder.other().json(lab, "archive", "supercode", named), "{changed: true}");
    } finally {
      Lab.stop(holding);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theyDoSoAsTwoClassLoadersOfOneJvmToo(Build holder) throws Exception {
    Lab lab = withReleasedNativeStore();
    try (URLClassLoader holding = holder.loader();
        URLClassLoader waiting = holder.other().loader()) {
      AutoCloseable held = lock(holding, lab, Duration.ofMinutes(1));
      try (held) {
        assertThatThrownBy(() -> lock(waiting, lab, Duration.ofMillis(200)))
            .cause()
            .hasMessageContaining("another writer");
        // Had the one that gave up opened the lock's file, closing it would have dropped the lock.
        assertThat(
                LockTable.holders(
                    lab.home.resolve(".config/supercode/sessions/.session-control/lock")))
            .contains(Set.of(ProcessHandle.current().pid()));
      }
      lock(waiting, lab, Duration.ofMinutes(1)).close();
    }
  }

  private static AutoCloseable lock(ClassLoader loader, Lab lab, Duration patience)
      throws ReflectiveOperationException {
    Method lock =
        loader
            .loadClass(NativeStoreUser.class.getName())
            .getDeclaredMethod("lock", Map.class, Duration.class);
    lock.setAccessible(true);
    return (AutoCloseable) lock.invoke(null, lab.environment, patience);
  }

  @Test
  void theRegistryOpensWholeAndItsAgentKeepsItsAuthority() throws Exception {
    Lab lab = new Lab(folder);
    lab.environment.put("SESSION_CONTROL_SCRIPT_BIN", "/bin/sh");
    try (RealTmux tmux = new RealTmux(lab)) {
      launchAndPauseWithTheRelease(lab);

      JsonNode sessions = seenByBoth(lab, "terminals", "list").path("sessions");
      assertHolds(
          sessions,
          List.of(
              Map.of(
                  "name",
                  "agent",
                  "harness",
                  "script",
                  "status",
                  "paused",
                  "pause_summary",
                  "après 日本",
                  "workdir",
                  lab.project.toString())));
      assertHolds(
          seenByBoth(lab, "terminals", "events"),
          "{events: [{event: 'SessionStart', payload: {n: 1}}]}");

      try (Supervisor today = tmux.supervisor()) {
        today.listen();
        SupervisedSession agent = today.resume(today.resolve("agent").id());
        LaunchClaim claim = RealTmux.claimOf(agent);
        assertThat(today.verify(claim)).map(SupervisedSession::id).contains(agent.id());
        today.command(agent.id(), "Stop");
        Lab.await("the agent's next hook", () -> today.events(agent.id(), 0).size() == 2);
        assertThat(today.delete(agent.id())).as("it ended the pane").isTrue();
        assertThat(today.verify(claim)).isEmpty();
      }
    }
  }

  /** The agent reports its start, and then each line that is typed as an event. */
  private static void launchAndPauseWithTheRelease(Lab lab) throws Exception {
    String agent =
        "event=SessionStart; while echo '{\"n\":1}' | sh"
            + " \"$SESSION_CONTROL_SUPERVISOR_DIR/scripts-v1/report.sh\" script $event; do read"
            + " event || exit; done";
    Process listener =
        lab.process(RELEASED.cli(lab, "terminals", "listen")).redirectErrorStream(true).start();
    try {
      assertThat(listener.inputReader(UTF_8).readLine()).contains("listening");
      RELEASED.json(lab, "terminals", "launch", "script", "--name", "agent", "--", "-c", agent);
      Lab.await(
          "the first hook",
          () -> !RELEASED.json(lab, "terminals", "events").path("events").isEmpty());
      RELEASED.json(lab, "terminals", "pause", "agent", "--summary", "après 日本");
    } finally {
      Lab.stop(listener);
    }
  }

  @Test
  void aRunOpensWholeAndIsStoppedAndItsSettingsStillHold() throws Exception {
    try (RealRuns runs = new RealRuns(folder)) {
      Lab lab = runs.openCode.lab;
      String[] start = {"runs", "start", "--purpose", "next", "--issue", "1019", "--timeout", "3m"};
      String session = RELEASED.json(lab, start).path("sessionID").asText();
      Lab.await("the model to stream", () -> runs.openCode.model.slowStreamsStarted.get() == 1);

      JsonNode listed = seenByBoth(lab, "runs", "list");
      assertHolds(
          listed,
          "{server: {healthy: true}, problems: [], sessions: [{status: 'working', code: 'OPS110',"
              + " issue: 1019, purpose: 'next', model: 'mock/echo'}]}");
      assertThat(seenByBoth(lab, "runs", "serve").path("pid").asLong()).isPositive();
      assertHolds(TODAY.json(lab, start), Map.of("sessionID", session, "reason", "running"));

      assertHolds(
          TODAY.json(lab, "runs", "stop", "--timeout", "3m"),
          Map.of("sessionID", session, "status", "stopped"));
      Lab.await("the stream to be cut", () -> runs.openCode.model.slowStreamsCut.get() == 1);
      assertThat(runs.processes()).as("the server, without the driver").hasSize(1);

      TODAY.json(
          lab, "runs", "start", "--purpose", "fix", "--argument", "login", "--timeout", "3m");
      Lab.await(
          "the command of the settings",
          () -> runs.openCode.model.requests.toString().contains("mend login"));
    }
  }
}
