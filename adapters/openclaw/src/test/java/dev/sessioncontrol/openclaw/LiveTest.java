package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's connection, and ours through a fake {@code openclaw}. */
class LiveTest extends OpenClawTestBase {

  private record HostConnection(SessionRef ref, Consumer<String> agent)
      implements SessionConnection {
    @Override
    public String send(String text, Duration timeout) {
      agent.accept(text);
      return "Session reset.";
    }
  }

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private SessionRef target;
  private FakeProgram program;

  @BeforeEach
  void addTarget() {
    target = state.add("agent:main:target", "target");
  }

  @ParameterizedTest
  @CsvSource({"NEW,true", "RESET,false"})
  void theSlashCommandIsProvenByTheMark(SessionVerb verb, boolean throughGateway) {
    List<String> typed = new ArrayList<>();
    Consumer<String> agent = typed::add;

    SessionMutationOutcome outcome =
        openClaw
            .control(throughGateway)
            .mutate(verb, over(agent.andThen(text -> gateway.sessions.reset(target.id()))));

    assertThat(typed).containsExactly("/" + verb.wireName());
    assertThat(outcome.door().kind()).isEqualTo(SessionDoor.Kind.LIVE);
    assertThat(outcome.warnings()).isEmpty();
    assertThat(gateway.changes).isEmpty();
  }

  @Test
  void aNewSessionIdIsAResetToo() {
    ObjectNode rotated = Json.object().put("sessionId", "rotated");

    assertThat(
            openClaw
                .control()
                .mutate(SessionVerb.RESET, over(text -> state.save(target.id(), rotated)))
                .proof()
                .evidence())
        .isEqualTo("session rotated");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBridgeThatOnlySaysSoIsNotVerified(boolean throughGateway) {
    SessionMutation mutation =
        over(text -> state.save(target.id(), state.entry(target.id()).orElseThrow()));

    assertThat(
            failure(
                Reason.NOT_VERIFIED,
                Effect.NONE,
                () -> openClaw.control(throughGateway).mutate(SessionVerb.RESET, mutation)))
        .contains("working directory", "--no-prefix-cwd");
  }

  @Test
  void ourBridgeIsBoundToTheKeyAndGetsNoSecretAsAnArgument() throws Exception {
    try (LiveConnection connection = withProgram().connect(target)) {
      connection.send("hello", Duration.ofSeconds(20));
    }

    FakeRun bridge = program.runs().get(0);
    assertThat(bridge.arguments()).containsExactly("acp", "--no-prefix-cwd");
    assertThat(bridge.environment())
        .containsEntry("OPENCLAW_GATEWAY_URL", gateway.url().toString())
        .containsEntry("OPENCLAW_GATEWAY_TOKEN", FakeGateway.SECRET)
        .containsEntry("OPENCLAW_STATE_DIR", state.path.toString());
    assertThat(String.join("\n", requests))
        .contains(
            "{\"sessionKey\":\"agent:main:target\",\"requireExisting\":true}",
            "\"sessionId\":\"acp-1\"");
  }

  @Test
  void noBridgeIsStartedToTheGatewayOfAnotherFolder() throws IOException {
    gateway.servedFolder = home;
    SessionControl control = withProgram();

    failure(Reason.UNREACHABLE, Effect.NONE, () -> control.connect(target));
    assertThat(program.runs()).isEmpty();
  }

  @Test
  void theProgramIsAskedItsVersionAwayFromTheHome() throws IOException {
    gateway.close();

    assertThat(withProgram().harnesses())
        .extracting(HarnessInfo::version)
        .contains(Optional.of("2026.9.5"));
    assertThat(home.resolve("touched")).doesNotExist();
  }

  @Test
  void connectNeedsTheProgram() {
    failure(Reason.NOT_INSTALLED, Effect.NONE, () -> openClaw.control().connect(target));
  }

  private SessionMutation over(Consumer<String> agent) {
    return SessionMutation.builder(HarnessId.OPENCLAW)
        .connection(new HostConnection(target, agent))
        .build();
  }

  private SessionControl withProgram() throws IOException {
    program = openClaw.installProgram();
    program.onVersion(
        run -> {
          Files.writeString(Path.of(run.environment().get("HOME"), "touched"), "");
          run.print("OpenClaw 2026.9.5 (abc)");
        });
    program.onRun(
        run ->
            run.serve(
                line -> {
                  requests.add(line);
                  return "{\"jsonrpc\":\"2.0\",\"id\":"
                      + Json.parse(line).path("id")
                      + ",\"result\":{\"sessionId\":\"acp-1\"}}";
                }));
    return openClaw.control();
  }
}
