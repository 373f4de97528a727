package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.FakeOpenClaw.failure;
import static dev.sessioncontrol.openclaw.FakeOpenClaw.query;
import static dev.sessioncontrol.openclaw.FakeOpenClaw.refs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest extends OpenClawTestBase {
  private static final String OLDER_FILE = "agents/main/sessions/sessions.json";
  private static final String OLDER_ENTRIES =
      """
      {
        "agent:main:main": {"sessionId": "s1", "updatedAt": 2000, "displayName": "née 日本", "new": {}},
        "agent:main:old": {"sessionId": "s2", "updatedAt": 1000, "archivedAt": 1000}
      }
      """;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyAgentIsListedAndIsItsRowsProfile(boolean throughGateway) {
    SessionRef first = state.add("agent:main:a", "first");
    SessionRef second = state.add("agent:work:a", "second");
    SessionRef third = state.add("global", "third");
    SessionControl control = openClaw.control(throughGateway);

    assertThat(refs(control, query().limit(1))).containsExactly(third, second, first);
    assertThat(refs(control, query().profile("work"))).containsExactly(second);
    assertThat(refs(control, query().profile("../main"))).isEmpty();
    assertThat(control.find(SessionRef.of(HarnessId.OPENCLAW, "agent:work:a")).map(SessionRow::ref))
        .contains(second);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void archivedRowsAndTombstonesAreLeftOutOfTheActiveList(boolean throughGateway) {
    SessionRef active = state.add("agent:main:active", "active");
    SessionRef archived = state.add("agent:main:archived", Json.object().put("archivedAt", 5));
    SessionRef buried = state.add("agent:main:buried", "buried");
    state.leaveTombstone(buried.id());
    SessionControl control = openClaw.control(throughGateway);

    assertThat(refs(control, query())).containsExactly(active);
    assertThat(refs(control, query().state(SessionQuery.State.ALL)))
        .containsExactly(archived, active);
    assertThat(control.find(buried)).isEmpty();
  }

  @Test
  void pinnedRowsThatTheGatewayPutsFirstDoNotHideNewerOnes() {
    Stream.of("a", "b", "c")
        .forEach(name -> state.add("agent:main:" + name, Json.object().put("pinnedAt", 1)));
    SessionRef newest = state.add("agent:main:newest", "newest");

    assertThat(openClaw.control(true).list(query().limit(1).build()).sessions())
        .extracting(SessionRow::ref)
        .containsExactly(newest);
  }

  @Test
  void onlyASpawnedConversationIsAChild() {
    SessionRef main = state.add("agent:main:main", "main");
    SessionRef started =
        state.add("agent:main:dashboard:1", Json.object().put("parentSessionKey", main.id()));
    SessionRef spawned =
        state.add(
            "agent:work:subagent:1", Json.object().put("spawnedBy", main.id()).put("model", "m1"));
    SessionControl control = openClaw.control();

    assertThat(refs(control, query())).containsExactly(started, main);
    assertThat(control.find(spawned).orElseThrow())
        .returns(Optional.of(main), SessionRow::parent)
        .returns(Optional.of("m1"), SessionRow::model);
  }

  @Test
  void aBrokenAgentOrEntryIsAProblemBesideTheOthers() {
    SessionRef sound = state.add("agent:main:sound", "sound");
    SessionRef damaged = state.add("agent:main:damaged", "damaged");
    state.sql(
        "main", "UPDATE session_nodes SET entry_json = '{' WHERE session_key = ?", damaged.id());
    state.corrupt("work");
    SessionControl control = openClaw.control();

    SessionPage page = control.list(query().build());

    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(sound);
    assertThat(page.problems())
        .extracting(SessionProblem::message)
        .satisfiesExactly(
            first -> assertThat(first).contains(damaged.id()),
            second -> assertThat(second).contains(state.database("work").toString()));
    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.find(damaged));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true"})
  void theOlderFileIsReadHoweverItWasSaved(Charset charset, boolean onWindows) throws IOException {
    String text = onWindows ? "\uFEFF" + OLDER_ENTRIES.replace("\n", "\r\n") : OLDER_ENTRIES;
    Files.writeString(state.write(OLDER_FILE, ""), text, charset);
    SessionControl control = openClaw.control();

    assertThat(control.list(query().build()).sessions())
        .extracting(row -> row.ref().id(), SessionRow::title, SessionRow::updatedAt)
        .containsExactly(tuple("agent:main:main", Optional.of("née 日本"), Instant.ofEpochSecond(2)));
    assertThat(control.find(StateFolder.ref("agent:main:old")).map(SessionRow::archived))
        .contains(true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "[]", "{\"agent:main:main\": {\"sessionId\"", "{\"agent:main:main\": null}"})
  void aDamagedOlderFileIsNotAnEmptyOne(String text) {
    state.write(OLDER_FILE, text);
    SessionControl control = openClaw.control();

    assertThat(control.list(query().build()).problems())
        .singleElement()
        .asString()
        .contains("sessions.json");
    failure(
        Reason.STORE_UNREADABLE,
        Effect.NONE,
        () -> control.delete(StateFolder.ref("agent:main:main")));
  }

  @Test
  void theDatabaseCountsOnceItHasTheTable() {
    state.write(OLDER_FILE, OLDER_ENTRIES);
    SessionRef newer = state.add("agent:main:newer", "newer");
    SessionControl control = openClaw.control();
    assertThat(refs(control, query())).containsExactly(newer);

    state.sql("main", "DROP TABLE session_nodes");
    assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.find(newer)))
        .contains("session_nodes");

    state.sql("main", "PRAGMA user_version = 1");
    assertThat(refs(control, query())).containsExactly(StateFolder.ref("agent:main:main"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyTheExactKeyCounts(boolean throughGateway) {
    state.add("agent:main:r1", "target");
    SessionControl control = openClaw.control(throughGateway);

    failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(StateFolder.ref("agent:main:R1")));
    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.delete(StateFolder.ref("r1")));
    failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.delete(StateFolder.ref("agent:..:r1")));
    failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () -> control.delete(SessionRef.of(HarnessId.OPENCLAW, "agent:main:r1", "work")));
    assertThat(gateway.changes).isEmpty();
  }
}
