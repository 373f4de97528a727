package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static dev.sessioncontrol.openclaw.FakeOpenClaw.query;
import static dev.sessioncontrol.openclaw.FakeOpenClaw.refs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the state folder, the gateway and its secret are found. */
class SettingsTest extends OpenClawTestBase {
  private SessionRef target;

  @BeforeEach
  void leaveTheSecretToTheTest() {
    target = state.add("agent:main:target", "target");
    openClaw.environment.remove("OPENCLAW_GATEWAY_TOKEN");
  }

  @Test
  void theConfigMayBeJson5() {
    openClaw.environment.remove("OPENCLAW_GATEWAY_PORT");
    state.write(
        "openclaw.json",
        """
        \uFEFF// it's mine\r
        {gateway: {port: 0x%x, /* "0x1" */ auth: {token: '%s',},}, odd: [+1, .5, 5., NaN, 'a\\
        b'],}
        """
            .formatted(gateway.port(), FakeGateway.SECRET));

    assertThat(openClaw.control().archive(target).changed()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{token: '${MINE}'}",
        "{token: {source: 'env', provider: 'default', id: 'MINE'}}",
        "{$include: ['./wrong.json5', './auth.json5']}",
        "{$include: './wrong.json5', token: '${MINE}'}",
        "{mode: 'password', token: 'left over', password: '${MINE}'}"
      })
  void theSecretMayBeKeptElsewhere(String auth) {
    state.write("openclaw.json", "{gateway: {auth: " + auth + "}}");
    state.write("wrong.json5", "{token: 'wrong'}");
    state.write("auth.json5", "{token: '${MINE}'}");
    state.write(
        ".env", "# mine\r\nOTHER=1\r\nexport MINE=\"" + FakeGateway.SECRET + "\" # quoted\r\n");

    assertThat(openClaw.control().archive(target).changed()).isTrue();
    assertThat(gateway.logins.get(0).has("password")).isEqualTo(auth.contains("password"));
  }

  @Test
  void theConfigsSecretComesBeforeTheVariableAndGoesToNoOtherGateway() throws IOException {
    state.write("openclaw.json", "{gateway: {auth: {token: '" + FakeGateway.SECRET + "'}}}");
    openClaw.environment.put("OPENCLAW_GATEWAY_TOKEN", "from-the-variable");
    assertThat(openClaw.control(true).archive(target).changed()).isTrue();

    try (FakeGateway other = new FakeGateway(state)) {
      SessionMutation elsewhere = SessionMutation.builder(target).baseUrl(other.url()).build();
      failure(
          Reason.UNAUTHORIZED,
          Effect.NONE,
          () -> openClaw.control().mutate(SessionVerb.DELETE, elsewhere));
      assertThat(other.logins)
          .extracting(auth -> auth.path("token").asText())
          .containsExactly("from-the-variable");
    }
  }

  @Test
  void withAnEndpointTheVariableGoesToNoOtherGatewayThatAMutationNames() throws IOException {
    openClaw.environment.put("OPENCLAW_GATEWAY_TOKEN", FakeGateway.SECRET);

    try (FakeGateway other = new FakeGateway(state)) {
      assertIsNotSentTheSecret(other, openClaw.control(true));
    }
  }

  private void assertIsNotSentTheSecret(FakeGateway other, SessionControl control) {
    SessionMutation elsewhere = SessionMutation.builder(target).baseUrl(other.url()).build();
    failure(Reason.UNAUTHORIZED, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, elsewhere));
    assertThat(other.logins).singleElement().asString().doesNotContain(FakeGateway.SECRET);
  }

  @Test
  void theSecretInTheStateFoldersVariablesGoesToNoOtherGateway() throws IOException {
    state.write(".env", "OPENCLAW_GATEWAY_TOKEN=" + FakeGateway.SECRET);
    assertThat(openClaw.control(true).archive(target).changed()).isTrue();

    try (FakeGateway other = new FakeGateway(state)) {
      assertIsNotSentTheSecret(other, openClaw.control());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{gateway: {auth: {token: '" + FakeGateway.SECRET + "' oops",
        "{$include: './openclaw.json'}",
        "{$include: './none'}"
      })
  void aConfigThatCannotBeReadIsNamedAndNotQuoted(String text) {
    state.write("openclaw.json", text);

    assertThat(
            failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> openClaw.control().delete(target)))
        .contains("openclaw.json");
  }

  @ParameterizedTest
  @CsvSource({
    "OPENCLAW_GATEWAY_PORT,70000",
    "OPENCLAW_GATEWAY_URL,ftp://127.0.0.1",
    "OPENCLAW_GATEWAY_URL,ws://127.0.0.1/?token=" + FakeGateway.SECRET
  })
  void anAddressThatCannotBeUsedIsNamed(String variable, String value) {
    openClaw.environment.put(variable, value);

    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> openClaw.control().delete(target)))
        .contains(variable);
  }

  @ParameterizedTest
  @CsvSource({
    "OPENCLAW_STATE_DIR,~/state,state",
    "OPENCLAW_HOME,~/base,base/.openclaw",
    "OPENCLAW_HOME,~/base,base/.clawdbot"
  })
  void variablesMoveTheStateFolder(String variable, String value, String folder) {
    SessionRef moved = new StateFolder(home.resolve(folder)).add("agent:main:moved", "moved");
    openClaw.environment.put(variable, value);

    assertThat(refs(openClaw.control(), query())).containsExactly(moved);
  }

  @Test
  void aStoreThatTheConfigMovesIsFollowedOrNamed() {
    SessionRef moved = new StateFolder(home.resolve("data")).add("agent:main:moved", "moved");
    SessionControl control = openClaw.control();

    state.write(
        "openclaw.json", "{session: {store: '~/data/agents/{agentId}/sessions/sessions.json'}}");
    assertThat(refs(control, query())).containsExactly(moved);

    state.write("openclaw.json", "{session: {store: '~/data/all.sqlite'}}");
    assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.find(target)))
        .contains("session.store", "baseUrl");
  }

  @Test
  void aRemoteSetUpIsToldToGiveItsGateway() {
    state.write(
        "openclaw.json",
        "{gateway: {mode: 'remote', remote: {url: '"
            + gateway.url()
            + "/', token: '"
            + FakeGateway.SECRET
            + "'}}}");

    assertThat(openClaw.control().list(query().build()).problems())
        .singleElement()
        .asString()
        .contains("baseUrl");
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> openClaw.control().delete(target)))
        .contains(gateway.url() + " as baseUrl");
    assertThat(gateway.logins).isEmpty();
    assertThat(refs(openClaw.control(true), query())).containsExactly(target);
  }
}
