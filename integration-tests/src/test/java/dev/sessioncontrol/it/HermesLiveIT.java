package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connect, reset and running turns, against real Hermes. */
class HermesLiveIT {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String FIRST_PROMPT = "remember the marmalade";

  @AutoClose private RealHermes hermes;
  @AutoClose private final ChildProcesses editors = new ChildProcesses();
  @AutoClose private SessionControl control;
  private LiveConnection editor;
  private SessionRef session;

  @BeforeEach
  void startConversation(@TempDir Path folder) throws Exception {
    hermes = new RealHermes(folder);
    control = hermes.lab.control().build();
    editor = hermes.startOverAcp(editors);
    session = editor.ref();
    editor.send(FIRST_PROMPT, PATIENCE);
  }

  @Test
  void aResetAfterAPromptIsNeverCalledProvenInTheStore() throws Exception {
    SessionMutationOutcome outcome = reset(editor);

    assertThat(storedMessages()).contains(FIRST_PROMPT);
    assertThat(outcome.proof().source()).isEqualTo(Proof.Source.HARNESS);
    assertThat(outcome.notices())
        .anySatisfy(
            notice ->
                assertThat(notice.toString())
                    .contains(Notice.COPY_REMAINS, "comes back on reload"));
    assertThat(nextRequest(editor)).doesNotContain(FIRST_PROMPT);

    editor.close();
    assertThat(hermes.resume(control.resumeCommand(session))).contains(FIRST_PROMPT);
  }

  @Test
  void aResetOverOurConnectionOrTheJarsClearsTheStoreWhateverProfileIsSticky() throws Exception {
    editor.close();
    hermes.configure(hermes.root.resolve("profiles/work"));
    Files.writeString(hermes.root.resolve("active_profile"), "work\n");

    try (LiveConnection connection = control.connect(session)) {
      SessionMutationOutcome outcome = reset(connection);

      assertThat(outcome.proof().source()).isEqualTo(Proof.Source.STORE);
      assertThat(outcome.warnings()).isEmpty();
      assertThat(outcome.row().flatMap(SessionRow::cwd)).contains(hermes.lab.project.toString());
      assertThat(storedMessages()).isEmpty();
      assertThat(reset(connection).changed()).isFalse();
      assertThat(nextRequest(connection)).doesNotContain(FIRST_PROMPT);
      connection.send(FIRST_PROMPT, PATIENCE);
    }
    assertTheJarConnectsAndResets();
  }

  private void assertTheJarConnectsAndResets() throws Exception {
    hermes.lab.cliJson("reset", "hermes", session.id(), "--dry-run");
    assertThat(storedMessages()).contains(FIRST_PROMPT);

    JsonNode outcome = hermes.lab.cliJson("reset", "hermes", session.id(), "--yes");

    assertThat(outcome.path("ran").asText()).isEqualTo("hermes live session: /reset");
    assertThat(outcome.path("notices").findValuesAsText("code"))
        .as("our own connection is no use")
        .isEmpty();
    assertThat(outcome.at("/proof/source").asText()).isEqualToIgnoringCase("STORE");
    assertThat(nextRequest(control.connect(session))).doesNotContain(FIRST_PROMPT);
  }

  @Test
  void anotherAgentIsANoticeWhileIdleAndInUseFromItsTurnUntilItEnds() throws Exception {
    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(session)).activity())
        .isEqualTo(Activity.UNKNOWN);
    FutureTask<String> turn;
    try (LiveConnection connection = control.connect(session)) {
      assertThat(reset(connection).notices()).map(Notice::code).contains(Notice.USE_UNKNOWN);
      assertThat(nextRequest(editor)).as("what the notice is about").contains(FIRST_PROMPT);

      turn = hermes.startEndlessTurn(editor);
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> reset(connection));
    }

    Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(session));
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.connect(session));
    Lab.failure(Reason.IN_USE, Effect.NONE, () -> reset(new HostConnection(editor)));
    try (SessionControl archiver = hermes.withDashboard().build()) {
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> archiver.archive(session));
    }

    editors.close();
    assertThrows(ExecutionException.class, turn::get);
    assertThat(control.delete(session).warnings()).isEmpty();
  }

  @Test
  void aConversationThatHermesCompressesStaysOne() throws Exception {
    List<String> said = new ArrayList<>(List.of("ok", FIRST_PROMPT));
    for (int turn = 0; hermes.sql("SELECT id FROM sessions").size() == 1; turn++) {
      assertThat(turn).as("turns without a compression").isLessThan(20);
      String prompt = turn + " and some more words".repeat(4000);
      editor.send(prompt, PATIENCE);
      said.addAll(0, List.of("ok", prompt));
    }
    editor.close();

    SessionRow row = control.find(session).orElseThrow();
    assertThat(row.ref()).isNotEqualTo(session);
    assertThat(row.cwd()).contains(hermes.lab.project.toString());
    assertThat(control.list(SessionQuery.builder().children(true).build()).sessions())
        .containsExactly(row);
    assertThat(control.transcript(session, null, TranscriptPage.MAX_LIMIT).messages())
        .extracting(message -> outline(message.text()))
        .isEqualTo(said.stream().map(HermesLiveIT::outline).toList());

    try (LiveConnection connection = control.connect(row.ref())) {
      assertThat(reset(connection).warnings()).anyMatch(warning -> warning.contains("compression"));
      assertThat(nextRequest(connection)).doesNotContain(FIRST_PROMPT, "more words");
    }
    control.delete(row.ref());
    assertThat(hermes.sql("SELECT id FROM sessions UNION SELECT id FROM messages")).isEmpty();
  }

  /** A connection of which the library cannot know that it waits for a turn to end. */
  private record HostConnection(SessionConnection inner) implements SessionConnection {
    @Override
    public SessionRef ref() {
      return inner.ref();
    }

    @Override
    public String send(String text, Duration timeout)
        throws IOException, InterruptedException, TimeoutException {
      return inner.send(text, timeout);
    }
  }

  private static String outline(String text) {
    return text.substring(0, Math.min(text.length(), 20)) + " of " + text.length();
  }

  private SessionMutationOutcome reset(SessionConnection connection) {
    return control.mutate(
        SessionVerb.RESET,
        SessionMutation.builder(connection.ref()).connection(connection).build());
  }

  private List<String> storedMessages() throws SQLException {
    return hermes.sql("SELECT content FROM messages WHERE session_id = ? AND active", session.id());
  }

  /** Sends a prompt, and returns the messages that the model was given with it. */
  private String nextRequest(SessionConnection connection) throws Exception {
    hermes.model.requests.clear();
    connection.send("what do you remember?", PATIENCE);
    String messages = hermes.model.requests.get(0).path("messages").toString();
    assertThat(messages).contains("what do you remember?");
    return messages;
  }
}
