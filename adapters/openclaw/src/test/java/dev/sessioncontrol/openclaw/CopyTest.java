package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backup holds, and the forks that are refused or left half made. */
class CopyTest extends OpenClawTestBase {
  private static final String KEY = "agent:main:talk";

  private SessionRef converse() {
    SessionRef ref = state.add(KEY, Json.object().put("sessionId", "../now").put("label", "Talk"));
    for (String turn : List.of("one", "two", "three")) {
      state.addEvent(KEY, StateFolder.message("user", turn));
      state.addEvent(KEY, StateFolder.message("assistant", "re: " + turn));
    }
    return ref;
  }

  private static Map<String, String> parts(SessionBackup backup) throws IOException {
    Map<String, String> parts = new HashMap<>();
    try (ZipFile zip = new ZipFile(backup.path())) {
      for (var entry : zip.stream().toList()) {
        parts.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    return parts;
  }

  private static String part(SessionBackup backup, String name) throws IOException {
    return parts(backup).entrySet().stream()
        .filter(part -> part.getKey().endsWith(name))
        .findAny()
        .orElseThrow()
        .getValue();
  }

  private SessionMutationOutcome fork(SessionMutation.Builder mutation) {
    return openClaw.control().mutate(SessionVerb.FORK, mutation.build());
  }

  @Test
  void aBackupHasEveryEventOfEveryTranscriptAndTheChildOfAnotherAgent() throws IOException {
    state.add(KEY, Json.object().put("sessionId", "earlier"));
    state.addEvent(KEY, StateFolder.message("user", "rewound"));
    SessionRef ref = converse();
    String lengthy = "é".repeat(3_000_000);
    state.addEvent(KEY, StateFolder.message("user", lengthy));
    state.sql(
        "main",
        "WITH RECURSIVE n(i) AS (SELECT 100 UNION SELECT i + 1 FROM n WHERE i < 549) INSERT INTO"
            + " transcript_events SELECT '../now', i, json_object('type', 'custom') FROM n");
    gateway.sessions.reset(KEY);
    state.add("agent:work:subagent:c", Json.object().put("spawnedBy", KEY));
    state.addEvent("agent:work:subagent:c", StateFolder.message("user", "the child's task"));
    state.sql("work", "ALTER TABLE session_nodes ADD spawned_by DEFAULT '" + KEY + "'");
    state.sql("work", "ALTER TABLE session_nodes ADD parent_session_key");

    SessionBackup backup = openClaw.control().backup(ref);

    List<String> events = part(backup, "transcripts/..%2Fnow.jsonl").lines().toList();
    assertThat(events.size()).isEqualTo(1 + 6 + 1 + 450 + 1);
    assertThat(events.get(7).equals(Json.write(StateFolder.message("user", lengthy)))).isTrue();
    assertThat(part(backup, "transcripts/earlier.jsonl")).contains("rewound");
    assertThat(parts(backup).values().stream().anyMatch(text -> text.contains("the child's task")))
        .isTrue();
  }

  @Test
  void anOlderStoresBackupHasItsFileAndItsChild() throws IOException {
    state.write(
        "agents/main/sessions/sessions.json",
        "{'agent:main:talk':{'sessionId':'s'},'agent:main:c':{'sessionId':'c','spawnedBy':'agent:main:talk'}}"
            .replace('\'', '"'));
    String line = Json.write(StateFolder.message("user", "hello")) + "\n";
    state.write("agents/main/sessions/s.jsonl", line);
    state.write("agents/main/sessions/c.jsonl", line.replace("hello", "task"));

    SessionBackup backup = openClaw.control().backup(StateFolder.ref(KEY));

    assertThat(part(backup, "transcripts/s.jsonl")).isEqualTo(line);
    assertThat(part(backup, "transcripts/c.jsonl")).contains("task");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageThatLeavesTheRowAloneIsAChange(boolean throughGateway) {
    SessionRef ref = converse();
    SessionControl control = openClaw.control(throughGateway);
    control.backup(ref);

    state.addEvent(KEY, StateFolder.message("assistant", "a note"));

    assertThat(control.backupIfChanged(ref)).isPresent();
  }

  @Test
  void aTrashThroughAGatewaySaysWhatItsBackupLacks() {
    SessionMutation trash = SessionMutation.builder(converse()).keepBackup(true).build();

    assertThat(openClaw.control(true).plan(SessionVerb.DELETE, trash).warnings())
        .anyMatch(warning -> warning.contains("nothing from before a reset"));
  }

  @Test
  void aForkThatCannotBeMadeSendsNothing() {
    SessionRef ref = converse();

    assertThat(
            failure(
                Reason.BAD_ARGUMENT, Effect.NONE, () -> fork(SessionMutation.builder(ref).upTo(3))))
        .contains("2 or 4");
    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                Effect.NONE,
                () -> fork(SessionMutation.builder(ref).upTo(2).title("Talk"))))
        .contains("has that title");
    gateway.sessions.running.add(KEY);
    failure(Reason.IN_USE, Effect.NONE, () -> fork(SessionMutation.builder(ref)));
    gateway.version = "2026.7.1";
    failure(Reason.TOO_OLD, Effect.NONE, () -> fork(SessionMutation.builder(ref)));

    assertThat(gateway.changes).isEmpty();
  }

  @Test
  void aRunningTurnIsStoppedOnRequest() {
    SessionRef ref = converse();
    gateway.sessions.running.add(KEY);

    assertThat(fork(SessionMutation.builder(ref).whenBusy(WhenBusy.STOP)).changed()).isTrue();
    assertThat(gateway.sessions.running).isEmpty();
  }

  @Test
  void aForkThatDidNotGetItsTitleIsNamed() {
    SessionRef ref = converse();
    gateway.beforeChange =
        () -> gateway.fault = gateway.changes.size() == 2 ? DoorFault.CLAIMS_SUCCESS : null;

    String message =
        failure(
            Reason.NOT_VERIFIED,
            Effect.PARTIAL,
            () -> fork(SessionMutation.builder(ref).upTo(2).title("Cut")));

    assertThat(message).contains("agent:main:dashboard:", "with another title");
  }
}
