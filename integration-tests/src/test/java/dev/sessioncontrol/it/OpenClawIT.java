package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.openclaw.OpenClawAdapter;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every verb and door against real OpenClaw, read in its state folder and through its gateway. */
class OpenClawIT {
  @TempDir private static Path folder;
  private static RealOpenClaw openClaw;
  private static Lab lab;

  @BeforeAll
  static void startGateway() throws Exception {
    openClaw = new RealOpenClaw(folder, RealOpenClaw.VERSION);
    lab = openClaw.lab;
    openClaw.start();
  }

  @AfterAll
  static void stopGateway() throws IOException {
    openClaw.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theGatewayAgreesAfterEveryVerb(boolean throughGateway) throws Exception {
    SessionRef neighbour = openClaw.create();
    try (SessionControl control = openClaw.control(throughGateway)) {
      SessionMutationOutcome created =
          control.mutate(
              SessionVerb.NEW,
              SessionMutation.builder(HarnessId.OPENCLAW)
                  .profile("work")
                  .title("fresh")
                  .cwd(lab.project)
                  .build());
      SessionRef session = created.ref();
      assertThat(session.id()).startsWith("agent:work:");
      assertThat(created.proof().source())
          .isEqualTo(throughGateway ? Proof.Source.HARNESS : Proof.Source.STORE);
      assertThat(refs(control, query().cwd(lab.project))).containsExactly(session);
      assertThat(refs(control, query().profile("main")))
          .contains(neighbour)
          .doesNotContain(session);
      openClaw.say(session, "hello");

      String title = "--it's \"new\"  $(é 日本) %20";
      control.rename(session, title);
      assertThat(openClaw.describe(session).path("label").asText()).isEqualTo(title);

      assertThat(control.archive(session).warnings()).isEmpty();
      assertThat(openClaw.describe(session).path("archived").asBoolean()).isTrue();
      assertThat(refs(control, query().state(SessionQuery.State.ARCHIVED)))
          .contains(session)
          .doesNotContain(neighbour);
      assertThat(control.archive(session).changed()).isFalse();

      control.unarchive(session);
      assertThat(openClaw.describe(session).path("archived").asBoolean()).isFalse();

      String sessionId = openClaw.describe(session).path("sessionId").asText();
      SessionMutationOutcome deleted = control.delete(session);
      assertThat(deleted.proof().evidence())
          .isEqualTo(throughGateway ? "row gone" : "row, transcript gone");
      assertThat(deleted.warnings())
          .singleElement()
          .asString()
          .contains("agents/work/sessions/" + sessionId + ".jsonl.deleted.");
      assertThat(openClaw.stateFolder().resolve("agents/work/sessions"))
          .isDirectoryContaining("glob:**/" + sessionId + ".jsonl.deleted.*");
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.reset(session));
      assertThat(openClaw.describe(session).isNull()).isTrue();
      assertThat(openClaw.describe(neighbour).isNull()).isFalse();
    }
  }

  @Test
  void aStartedConversationIsListedInItsFolderWithWhatWasSent() throws Exception {
    Path project = Files.createDirectory(lab.home.resolve("started"));
    try (SessionControl control = lab.control().timeout(Duration.ofMinutes(3)).build()) {
      SessionRef started;
      try (LiveConnection connection = control.start(HarnessId.OPENCLAW, project)) {
        started = connection.ref();
        connection.send("hello", Duration.ofMinutes(3));
      }

      assertThat(refs(control, query().cwd(project))).containsExactly(started);
      assertThat(control.transcript(started).messages())
          .extracting(TranscriptMessage::text)
          .endsWith("hello");
    }
  }

  @ParameterizedTest
  @CsvSource({"RPC,true", "LIVE,false", "LIVE,true"})
  void afterARestartTheModelIsSentNoEarlierMessage(SessionDoor.Kind door, boolean throughGateway)
      throws Exception {
    SessionRef session = openClaw.create(throughGateway ? "work" : "main", "restart-" + door);
    try (SessionControl control = openClaw.control(throughGateway);
        LiveConnection connection =
            door == SessionDoor.Kind.LIVE ? control.connect(session) : null) {
      String earlier = "EARLIER";
      openClaw.say(session, earlier);
      for (SessionVerb verb : List.of(SessionVerb.RESET, SessionVerb.NEW)) {
        assertThat(openClaw.say(session, "second before " + verb)).contains(earlier);

        SessionMutationOutcome outcome =
            control.mutate(verb, SessionMutation.builder(session).connection(connection).build());

        assertThat(outcome.door().kind()).isEqualTo(door);
        assertThat(outcome.ref()).isEqualTo(session);
        assertThat(outcome.warnings()).isEmpty();
        String first = "first after " + verb;
        assertThat(openClaw.say(session, first)).doesNotContain("EARLIER", earlier);
        earlier = first;
      }
      if (connection != null) {
        control.reset(session);
        connection.send("from a bridge that was open", Duration.ofSeconds(90));
        assertThat(openClaw.say(session, "last"))
            .contains("from a bridge that was open")
            .doesNotContain("EARLIER", earlier);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTurnOrAPinSinceThePlanSparesAConversation(boolean throughGateway) throws Exception {
    SessionRef session = openClaw.create();
    try (SessionControl control = openClaw.control(throughGateway)) {
      SessionMutation beforeTurn = plannedDelete(control, session);
      openClaw.say(session, "hello");
      Lab.failure(Reason.STALE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, beforeTurn));

      SessionMutation beforePin =
          plannedDelete(control, session).toBuilder().whenBusy(WhenBusy.PROCEED).build();
      openClaw.call("sessions.patch", Map.of("key", session.id(), "pinned", true));
      Lab.failure(Reason.STALE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, beforePin));

      SessionMutation current = plannedDelete(control, session);
      control.transcript(session);
      assertThat(control.mutate(SessionVerb.DELETE, current).changed()).isTrue();
    }
  }

  private static SessionMutation plannedDelete(SessionControl control, SessionRef session) {
    return SessionMutation.builder(session)
        .expecting(control.plan(SessionVerb.DELETE, SessionMutation.of(session)))
        .build();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChildThatADeleteLeavesIsNamed(boolean throughGateway) throws Exception {
    SessionRef parent = openClaw.create();
    String child =
        openClaw
            .call("sessions.create", Map.of("parentSessionKey", parent.id(), "spawnDepth", 1))
            .path("key")
            .asText();
    try (SessionControl control = openClaw.control(throughGateway)) {
      SessionRef ref = SessionRef.of(HarnessId.OPENCLAW, child, "main");
      assertThat(control.find(ref).flatMap(SessionRow::parent)).contains(parent);

      assertThat(control.delete(parent).warnings()).anyMatch(text -> text.contains(child));
      assertThat(control.find(ref)).isPresent();
    }
  }

  @Test
  void theStoreAndTheGatewayGiveTheSameTranscript() throws Exception {
    SessionRef session = openClaw.create("work", "transcript");
    String lengthy = "compressed in the store, cut by the gateway: 日本" + " word".repeat(4000);
    try (SessionControl local = openClaw.control(false);
        SessionControl remote = openClaw.control(true)) {
      assertThat(remote.transcript(session).messages()).isEmpty();
      assertThat(remote.reset(session).changed()).isTrue();
      openClaw.say(session, "before the reset");
      local.reset(session);
      openClaw.say(session, lengthy);
      openClaw.say(session, "last");

      for (SessionControl control : List.of(local, remote)) {
        TranscriptPage newest = control.transcript(session, null, 3);
        TranscriptPage oldest = control.transcript(session, newest.nextCursor().orElseThrow(), 3);

        assertThat(newest.messages())
            .extracting(TranscriptMessage::text)
            .containsExactly("ok", "last", "ok");
        assertThat(oldest.messages()).extracting(TranscriptMessage::text).containsExactly(lengthy);
        assertThat(oldest.nextCursor()).isEmpty();
      }
      assertThat(local.transcript(session)).isEqualTo(remote.transcript(session));
    }
  }

  @Test
  void theResumeCommandReopensTheConversationOfItsAgent() throws Exception {
    SessionRef session = openClaw.create("work", "resumed");
    openClaw.say(openClaw.create("main", "resumed"), "said to main");
    openClaw.say(session, "said to work");

    for (boolean throughGateway : List.of(true, false)) {
      Map<String, String> secrets =
          throughGateway ? Map.of("OPENCLAW_GATEWAY_TOKEN", RealOpenClaw.TOKEN) : Map.of();
      try (SessionControl control = openClaw.control(throughGateway)) {
        assertThat(openClaw.resume(control.resumeCommand(session), secrets))
            .contains("said to work")
            .doesNotContain("said to main");
      }
      openClaw.awaitIdle(session);
    }
  }

  @Test
  void theDefaultBridgeFailsVerificationAndTheCauseIsNamed() throws Exception {
    SessionRef session = openClaw.create();
    openClaw.say(session, "EARLIER");
    Command command =
        new Command(
            new Program(openClaw.program, "openclaw"),
            List.of("acp", "--session", session.id()),
            lab.environment,
            lab.project);
    Deadline deadline = Deadline.after(Duration.ofMinutes(2));
    try (ChildProcesses children = new ChildProcesses()) {
      AcpAgent agent = AcpAgent.start(children, command, deadline);
      JsonNode opened =
          agent.call(
              "session/new",
              Lab.JSON.valueToTree(Map.of("cwd", lab.project.toString(), "mcpServers", List.of())),
              deadline);
      SessionMutation mutation =
          SessionMutation.builder(session)
              .connection(new AcpConnection(session, agent, opened.path("sessionId").asText()))
              .build();

      for (boolean throughGateway : List.of(false, true)) {
        try (SessionControl control = openClaw.control(throughGateway)) {
          assertThat(
                  Lab.failure(
                      Reason.NOT_VERIFIED,
                      Effect.NONE,
                      () -> control.mutate(SessionVerb.RESET, mutation)))
              .hasMessageContainingAll("working directory", "--no-prefix-cwd");
          assertThat(control.transcript(session).messages())
              .extracting(TranscriptMessage::text)
              .contains("/reset", "EARLIER");
        }
      }
    }
    assertThat(openClaw.say(session, "afterwards")).contains("EARLIER");
  }

  @Test
  void anArchivedConversationThatOpenClawsCliListsUnmarkedIsNotActive() throws Exception {
    SessionRef session = openClaw.create();
    try (SessionControl control = openClaw.control(false)) {
      control.archive(session);

      assertThat(
              lab.run(openClaw.program, "sessions", "list", "--json", "--agent", "main")
                  .succeeded()
                  .out())
          .contains(session.id());
      assertThat(refs(control, query())).doesNotContain(session);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRunThatTheGatewayDoesNotListIsFoundAndDeleted(boolean throughGateway) throws Exception {
    SessionRef run = openClaw.create("main", "cron:job1:run:r1");
    assertThat(openClaw.call("sessions.list", Map.of()).toString())
        .doesNotContain("\"key\":\"" + run.id());
    try (SessionControl control = openClaw.control(throughGateway)) {
      assertThat(control.find(run)).isPresent();
      control.delete(run);
    }
    assertThat(openClaw.describe(run).isNull()).isTrue();
  }

  @Test
  void aRunningTurnIsInUseUntilItIsStopped() throws Exception {
    SessionRef session = openClaw.create();
    try (Socket request = openClaw.startEndlessTurn(session);
        SessionControl control = openClaw.control(false)) {
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.archive(session));
      assertThat(openClaw.isRunning(session)).isTrue();

      control.mutate(
          SessionVerb.DELETE, SessionMutation.builder(session).whenBusy(WhenBusy.STOP).build());

      // This read ends only when OpenClaw hangs up on the model.
      assertThat(request.getInputStream().readAllBytes()).asString(UTF_8).contains("hello");
    }
    assertThat(openClaw.describe(session).isNull()).isTrue();
  }

  @Test
  void aCopyOfTheStateFolderDoesNotReachTheOriginal() throws Exception {
    SessionRef session = openClaw.create();
    Path database = Path.of("agents/main/agent/openclaw-agent.sqlite");
    Path copy = lab.home.resolve("backup");
    Files.createDirectories(copy.resolve(database).getParent());
    Files.copy(openClaw.stateFolder().resolve("openclaw.json"), copy.resolve("openclaw.json"));
    Lab.sql(
        openClaw.stateFolder().resolve(database),
        "VACUUM INTO ?",
        copy.resolve(database).toString());

    try (SessionControl control = lab.control().home(HarnessId.OPENCLAW, copy).build()) {
      assertThat(Lab.failure(Reason.UNREACHABLE, Effect.NONE, () -> control.delete(session)))
          .hasMessageContaining(openClaw.stateFolder().toString());
    }
    assertThat(openClaw.describe(session).isNull()).isFalse();
  }

  @Test
  void refusalsHaveTheirReasons() throws Exception {
    SessionRef main = openClaw.create("main", "main");
    SessionRef buried = openClaw.create();
    openClaw.say(buried, "hello");
    openClaw.call("sessions.delete", Map.of("key", buried.id(), "deleteTranscript", false));
    SessionMutation wrongToken =
        SessionMutation.builder(main).credentials(Credentials.bearer("wrong")).build();
    SessionMutation down =
        SessionMutation.builder(main)
            .baseUrl(URI.create("ws://127.0.0.1:" + RealOpenClaw.freePort()))
            .build();
    try (SessionControl control = openClaw.control(false)) {
      assertThat(Lab.failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(main)))
          .hasMessageContaining("Reset it instead");
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.rename(buried, "risen"));
      Lab.failure(
          Reason.UNAUTHORIZED, Effect.NONE, () -> control.mutate(SessionVerb.RESET, wrongToken));
      Lab.failure(Reason.UNREACHABLE, Effect.NONE, () -> control.mutate(SessionVerb.RESET, down));
      assertThat(control.reset(main).changed()).isTrue();
    }
  }

  @Test
  void theCliDoesEveryVerb() throws Exception {
    String key = lab.cliJson("new", "openclaw").path("session").asText();
    SessionRef session = SessionRef.of(HarnessId.OPENCLAW, key);

    lab.cliJson("rename", "openclaw", key, "from the cli");
    assertThat(
            lab.cliJson("list", "--harness", "openclaw", "--search", "from the cli")
                .at("/sessions/0/id")
                .asText())
        .isEqualTo(key);
    String earlier = "EARLIER";
    openClaw.say(session, earlier);
    for (String verb : List.of("reset", "new")) {
      assertThat(lab.cliJson(verb, "openclaw", key, "--yes").path("changed").asBoolean()).isTrue();
      String first = "first after " + verb;
      assertThat(openClaw.say(session, first)).doesNotContain("EARLIER", earlier);
      earlier = first;
    }
    lab.cliJson("archive", "openclaw", key);
    assertThat(openClaw.describe(session).path("archived").asBoolean()).isTrue();
    lab.cliJson("unarchive", "openclaw", key);
    assertThat(openClaw.describe(session).path("archived").asBoolean()).isFalse();

    Lab stranger = new Lab(folder.resolve("stranger"));
    String[] delete = {"delete", "openclaw", key, "--yes", "--base-url", openClaw.url.toString()};
    assertThat(stranger.cli(delete).exitCode()).isOne();
    stranger.environment.put("SESSION_CONTROL_OPENCLAW_TOKEN", RealOpenClaw.TOKEN);
    assertThat(stranger.cliJson(delete).toString())
        .contains("\"deleted\":true")
        .doesNotContain(RealOpenClaw.TOKEN);
    assertThat(openClaw.describe(session).isNull()).isTrue();
  }

  @Test
  void probingWritesNothingIntoTheHome() throws Exception {
    RealOpenClaw unused = new RealOpenClaw(folder.resolve("unused"), RealOpenClaw.VERSION);
    try (unused;
        SessionControl control = unused.lab.control().adapters(new OpenClawAdapter()).build()) {
      List<Path> untouched = LiveFolder.entries(unused.lab.home);

      HarnessInfo info =
          control.harnesses().stream()
              .filter(each -> each.id().equals(HarnessId.OPENCLAW))
              .findFirst()
              .orElseThrow();

      assertThat(info.version()).contains(RealOpenClaw.VERSION);
      assertThat(info.availability(SessionVerb.DELETE).reason().orElseThrow())
          .contains("Cannot reach");
      assertThat(LiveFolder.entries(unused.lab.home)).isEqualTo(untouched);
    }
  }

  private static SessionQuery.Builder query() {
    return SessionQuery.builder().harnesses(HarnessId.OPENCLAW);
  }

  private static List<SessionRef> refs(SessionControl control, SessionQuery.Builder query) {
    return control.stream(query.build()).map(SessionRow::ref).toList();
  }
}
