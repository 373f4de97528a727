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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host's connection, and ours through a scripted {@code openclaw}. */
class LiveTest extends OpenClawTestBase {
  private static final String SCRIPT =
      """
      #!/bin/sh
      if [ "$1" = --version ]; then : > "$HOME/touched"; echo 'OpenClaw 2026.9.5 (abc)'; exit; fi
      echo "$*" > "$HOME/arguments"
      echo "$OPENCLAW_GATEWAY_URL $OPENCLAW_GATEWAY_TOKEN $OPENCLAW_STATE_DIR" > "$HOME/variables"
      while read -r line; do
        printf '%s\\n' "$line" >> "$HOME/requests"
        id=${line#*\\"id\\":}
        echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":${id%%[,\\}]*},\\"result\\":{\\"sessionId\\":\\"acp-1\\"}}"
      done
      """;

  private record HostConnection(SessionRef ref, Consumer<String> agent)
      implements SessionConnection {
    @Override
    public String send(String text, Duration timeout) {
      agent.accept(text);
      return "Session reset.";
    }
  }

  private SessionRef target;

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
  @DisabledOnOs(OS.WINDOWS)
  void ourBridgeIsBoundToTheKeyAndGetsNoSecretAsAnArgument() throws Exception {
    try (LiveConnection connection = withProgram().connect(target)) {
      connection.send("hello", Duration.ofSeconds(20));
    }

    assertThat(home.resolve("arguments")).hasContent("acp --no-prefix-cwd");
    assertThat(home.resolve("variables"))
        .hasContent(gateway.url() + " " + FakeGateway.SECRET + " " + state.path);
    assertThat(home.resolve("requests"))
        .content()
        .contains(
            "{\"sessionKey\":\"agent:main:target\",\"requireExisting\":true}",
            "\"sessionId\":\"acp-1\"");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void noBridgeIsStartedToTheGatewayOfAnotherFolder() throws IOException {
    gateway.servedFolder = home;
    SessionControl control = withProgram();

    failure(Reason.UNREACHABLE, Effect.NONE, () -> control.connect(target));
    assertThat(home.resolve("arguments")).doesNotExist();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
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
    Path program = Files.writeString(home.resolve("openclaw"), SCRIPT);
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    return openClaw.open(openClaw.builder(false).program(HarnessId.OPENCLAW, program));
  }
}
