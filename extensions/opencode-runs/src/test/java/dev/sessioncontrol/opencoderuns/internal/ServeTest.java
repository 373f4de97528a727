package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.await;
import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
  @AutoClose private FakeOpenCode fake;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
  }

  @Test
  void theServerIsStartedOnceWithItsPasswordInTheEnvironmentAlone() throws Exception {
    fake.environment.put("OPENCODE_SERVER_PASSWORD", "made-up");
    fake.authorization =
        "Basic " + Base64.getEncoder().encodeToString("opencode:made-up".getBytes(UTF_8));
    RunServer server = fake.startOwn();
    assertThat(server.version()).hasValue("1.2.3");
    assertThat(fake.open().serve().pid()).isPresent().isEqualTo(server.pid());
    assertThat(fake.open().list().server().pid()).isEqualTo(server.pid());
    assertThat(fake.arguments())
        .containsExactly("serve", "--port", Integer.toString(fake.port), "--hostname", "127.0.0.1");
    await(
        () ->
            Files.exists(fake.home.resolve("password"))
                && Files.readString(fake.home.resolve("password")).equals("made-up"));
    assertThat(fake.state().serverFile(fake.port, "json")).content().doesNotContain("made-up");
    failure(Reason.IN_USE, Effect.NONE, fake.open(builder -> builder.hostname("localhost"))::serve);
  }

  @Test
  void aServerThatAnswersIsUsedEvenIfItsRecordIsDamaged() throws IOException {
    fake.state().write(fake.state().serverFile(fake.port, "json"), new JsonMap());
    assertThat(fake.open().serve())
        .returns(true, RunServer::healthy)
        .returns(Optional.empty(), RunServer::pid);
    assertThat(fake.arguments()).isEmpty();
  }

  @Test
  void aBindBeyondLoopbackWithNoPasswordStartsNothing() throws IOException {
    OpenCodeRuns runs = fake.open(builder -> builder.hostname("0.0.0.0"));
    failure(Reason.BAD_ARGUMENT, Effect.NONE, runs::serve);
    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> runs.start(fake.driven().build()));
    assertThat(fake.requests).isEmpty();
    assertThat(fake.arguments()).isEmpty();
    assertThat(fake.state().root()).doesNotExist();
  }

  @Test
  void aWrongPasswordStartsNoSecondServer() throws IOException {
    fake.authorization = "Basic other";
    assertThat(failure(Reason.UNAUTHORIZED, Effect.NONE, fake.open()::serve))
        .hasMessageContaining("OPENCODE_SERVER_PASSWORD");
    assertThat(fake.arguments()).isEmpty();
  }

  @Test
  void aLaterOpenCodeIsStartedOnlyWithAPasswordAndNeverToUpgradeAStore() throws Exception {
    fake.stopListening();
    fake.programVersion = "opencode v2.2.5";
    fake.script("exit 1");
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, fake.open()::serve))
        .hasMessageContaining("OPENCODE_SERVER_PASSWORD");
    fake.environment.put("OPENCODE_PASSWORD", "made-up");
    fake.sql("CREATE TABLE session (id)");
    assertThat(failure(Reason.NO_DOOR, Effect.NONE, fake.open()::serve))
        .hasMessageContainingAll("upgrade", "opencode.db");
    assertThat(fake.arguments()).isEmpty();

    fake.sql("CREATE TABLE session_v2 (id)");
    failure(Reason.DOOR_FAILED, Effect.NONE, fake.open()::serve);
    assertThat(fake.arguments()).startsWith("serve");

    fake.programVersion = "3.0.0";
    fake.script("exit 1");
    assertThat(failure(Reason.NO_DOOR, Effect.NONE, fake.open()::serve))
        .hasMessageContaining("3.0.0");
  }

  @Test
  void aServerThatEndsPointsToItsLog() throws IOException {
    fake.stopListening();
    fake.script("echo made-up key; exit 1");
    Path log = fake.state().serverFile(fake.port, "log");
    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, fake.open()::serve))
        .hasMessageContaining(log.toString())
        .hasMessageNotContaining("made-up");
    assertThat(log).hasContent("made-up key");
  }

  @Test
  void aServerThatNeverAnswersIsNotLeftBehind() throws Exception {
    fake.stopListening();
    fake.script("exec sleep 100");
    failure(
        Reason.TIMED_OUT,
        Effect.NONE,
        fake.open(builder -> builder.timeout(Duration.ofMillis(500)))::serve);
    await(() -> fake.state().liveServer(fake.port).isEmpty());
  }

  @Test
  void aRunIsNotCalledStoppedWhileItsServerLivesOutOfReach() throws Exception {
    fake.startOwn();
    Run run = fake.open().start(fake.empty().build()).run();
    fake.stopListening();
    failure(Reason.UNREACHABLE, Effect.NONE, () -> fake.open().stop(RunSelector.of(run)));
  }
}
