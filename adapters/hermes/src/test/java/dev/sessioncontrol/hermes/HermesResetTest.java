package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reset over a host's connection, and the making of our own. */
class HermesResetTest extends OnFakeHermes {
  private final Host host = new Host();

  @BeforeEach
  void addConversation() {
    database.add("A", 100, "source", "acp", "model_config", "{\"cwd\":\"/work/project\"}");
  }

  @Test
  void theStoreIsTheProofWhenItsLiveMessagesAreGone() {
    host.clearsStore = true;

    SessionMutationOutcome outcome = reset();

    assertThat(outcome.ran()).isEqualTo("hermes live session: /reset");
    assertThat(outcome.proof().source()).isEqualTo(Proof.Source.STORE);
    assertThat(besidesUse(outcome)).isEmpty();
    assertThat(reset().changed()).isFalse();
  }

  @Test
  void whileTheMessagesAreStoredTheLiveSessionIsTheProofWithAWarning() {
    for (boolean changes : List.of(true, false)) {
      SessionMutationOutcome outcome = reset();

      assertThat(outcome.changed()).isEqualTo(changes);
      assertThat(outcome.proof().source()).isEqualTo(Proof.Source.HARNESS);
      assertThat(besidesUse(outcome)).singleElement().asString().contains("comes back on reload");
    }
    assertThat(host.sent).containsExactly("/context", "/reset", "/context", "/context");
  }

  @ParameterizedTest
  @CsvSource({"false, NONE", "true, PARTIAL"})
  void aLiveSessionThatKeepsItsMessagesIsNotReset(boolean clearsStore, Effect effect) {
    host.clearsLive = false;
    host.clearsStore = clearsStore;

    failure(Reason.NOT_VERIFIED, effect, this::reset);
  }

  @Test
  void aTurnWhoseEndWouldUndoTheResetIsInUse() {
    database.startTurn("A");

    failure(Reason.IN_USE, Effect.NONE, this::reset);
    assertThat(host.sent).isEmpty();

    SessionMutation anyway =
        SessionMutation.builder(host.ref()).connection(host).whenBusy(WhenBusy.PROCEED).build();
    assertThat(control.mutate(SessionVerb.RESET, anyway).warnings())
        .anyMatch(warning -> warning.contains("still running"));
  }

  @Test
  void useIsUnknownWhereAnotherHermesCannotBeRuledOutEvenIfTheSessionOnceEnded() {
    database.sql("PRAGMA journal_mode = DELETE");
    database.sql("UPDATE sessions SET ended_at = 200, end_reason = 'cli_close'");
    host.clearsStore = true;

    for (boolean changes : List.of(true, false)) {
      SessionMutationOutcome outcome = reset();

      assertThat(outcome.changed()).isEqualTo(changes);
      assertThat(outcome.notices()).map(Notice::code).containsOnly(Notice.USE_UNKNOWN);
    }
  }

  @Test
  void aLocalCopyIsNotConnectedToInPlaceOfAnotherMachines() {
    try (SessionControl remote =
        LocalSessionControl.builder()
            .environment(hermes.environment)
            .endpoint(HarnessId.HERMES, URI.create("http://elsewhere.invalid"))
            .build()) {
      failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> remote.connect(host.ref()));
    }
  }

  @Test
  void anAnswerThatIsNotHermessProvesNothing() {
    host.answersInProse = true;

    assertThat(failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, this::reset)).contains("/context");
  }

  @Test
  void aConnectionThatBreaksIsSettledByTheStore() {
    host.breaksAtReset = true;
    failure(Reason.UNREACHABLE, Effect.UNKNOWN, this::reset);
    failure(Reason.UNREACHABLE, Effect.NONE, this::reset);

    host.sent.clear();
    host.messages = 2;
    host.clearsStore = true;
    assertThat(besidesUse(reset())).singleElement().asString().contains("No proper answer");
  }

  @Test
  void withNoConnectionTheErrorNamesIt() {
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.reset(ref("A"))))
        .contains("/reset", "connection");
  }

  @Test
  void connectLoadsTheConversationInItsOwnFolder() throws IOException {
    hermes.program.onRun(agentAnswering("{\"modes\":{}}"));

    try (LiveConnection connection = control.connect(ref("A"))) {
      assertThat(connection.ref()).isEqualTo(ref("A"));
    }
    assertThat(hermes.program.runs().get(0).arguments()).containsExactly("-p", "default", "acp");
    assertThat(Files.readString(database.home().resolve("requests")))
        .contains("session/load", "\"cwd\":\"/work/project\"");
  }

  @Test
  void anEmptyAnswerToLoadIsAFailureThatLeavesNoProcess() {
    hermes.program.onRun(agentAnswering("{}"));

    failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.connect(ref("A")));
    assertThat(hermes.doorProcesses()).isEmpty();
  }

  @Test
  void whatCannotBeLoadedSafelyStartsNoAgent() {
    database.add("typed", 200).startTurn("A");

    assertThat(failure(Reason.NO_DOOR, Effect.NONE, () -> control.connect(ref("typed"))))
        .contains("'cli'");
    failure(Reason.IN_USE, Effect.NONE, () -> control.connect(ref("A")));
    assertThat(hermes.program.runs()).isEmpty();
  }

  private SessionMutationOutcome reset() {
    return control.mutate(
        SessionVerb.RESET, SessionMutation.builder(HarnessId.HERMES).connection(host).build());
  }

  /** The agent notes each request in a file of its working folder. */
  private static FakeProgram.Behaviour agentAnswering(String result) {
    return run ->
        run.serve(
            line -> {
              Files.writeString(
                  run.folder().resolve("requests"),
                  line,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.APPEND);
              return "{\"jsonrpc\":\"2.0\",\"id\":"
                  + Json.parse(line).path("id")
                  + ",\"result\":"
                  + result
                  + "}";
            });
  }

  private final class Host implements SessionConnection {
    final List<String> sent = new ArrayList<>();
    int messages = 2;
    boolean clearsLive = true;
    boolean clearsStore;
    boolean answersInProse;
    boolean breaksAtReset;

    @Override
    public SessionRef ref() {
      return FakeHermes.ref("A");
    }

    @Override
    public String send(String text, Duration timeout) throws IOException {
      sent.add(text);
      if (text.equals("/reset")) {
        messages = clearsLive ? 0 : messages;
        database.sql("UPDATE messages SET active = ?", !clearsStore);
      }
      if (breaksAtReset && sent.contains("/reset")) {
        throw new IOException("Broken pipe");
      }
      if (answersInProse || text.equals("/reset")) {
        return "Conversation history cleared.";
      }
      return messages == 0
          ? "Conversation is empty (no messages yet)."
          : "Conversation: " + messages + " messages";
    }
  }
}
