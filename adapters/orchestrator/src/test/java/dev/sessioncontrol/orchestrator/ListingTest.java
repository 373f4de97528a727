package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.allRows;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static dev.sessioncontrol.orchestrator.FakeHome.resetFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest {
  private static final String NOON = "2026-03-01T12:00:00.000Z";

  @TempDir Path folder;
  @AutoClose private FakeHome home;
  @AutoClose private SessionControl control;

  @ParameterizedTest
  @EnumSource
  void aRowHasItsSurfaceAndWorkerAndKeepsItsIdThroughout(Layout layout) throws Exception {
    open(layout);
    Saved starting = home.add(new Saved("default", SURFACE, NOON, null, null));
    SessionRow first = allRows(control).get(0);
    layout.write(home.root, List.of(new Saved("default", SURFACE, NOON, "thread-1", null)));
    SessionRow working = allRows(control).get(0);
    home.end(starting, "idle");

    // Callers keep ids, so the way they are made must not change.
    assertThat(first)
        .isEqualTo(
            SessionRow.builder(
                    SessionRef.of(HarnessId.ORCHESTRATOR, "43aaefc85ae4c64f", "default"),
                    Instant.parse(NOON))
                .createdAt(Instant.parse(NOON))
                .title(SURFACE)
                .surface(SURFACE)
                .build());
    assertThat(working)
        .isEqualTo(first.toBuilder().worker(SessionRef.of(HarnessId.CODEX, "thread-1")).build());
    assertThat(control.find(SessionRef.of(HarnessId.ORCHESTRATOR, first.ref().id())))
        .contains(first.toBuilder().archived(true).build());
    assertThat(control.list(SessionQuery.builder().build()).sessions()).isEmpty();
  }

  @Test
  void aBindingIsFoundByItsSurfaceAndHasNoTokensOfItsOwn() throws Exception {
    open(Layout.BINDINGS_TABLE);
    home.add(new Saved("coder", SURFACE, NOON, "thread-1", null));
    SessionQuery filters = SessionQuery.builder().harnesses(HarnessId.ORCHESTRATOR).build();

    SearchPage hit = control.search(SearchQuery.builder(SURFACE).filters(filters).build());
    SearchPage miss = control.search(SearchQuery.builder("absent").filters(filters).build());
    UsageReport usage = control.usage(filters, UsageReport.By.HARNESS);

    assertThat(hit.hits().stream().flatMap(each -> each.matches().stream()))
        .extracting(SearchMatch::kind)
        .containsExactly(SearchMatch.Kind.TITLE);
    assertThat(miss.hits()).isEmpty();
    assertThat(usage.total().conversations()).isEqualTo(1);
    assertThat(usage.total().tokens()).isEqualTo(TokenCounts.of(null, null, null, null));
    assertThat(List.of(hit.problems(), miss.problems(), usage.problems())).allMatch(List::isEmpty);
  }

  @Test
  void bindingsThatStartedInOneInstantHaveTheirOwnLastingIds() throws Exception {
    open(Layout.BINDINGS_TABLE);
    Saved second = new Saved("default", SURFACE, NOON, "second", null);
    Saved first = home.add(new Saved("default", SURFACE, NOON, "first", "new"));
    SessionRow firstRow = allRows(control).get(0);
    Layout.BINDINGS_TABLE.write(home.root, List.of(second, first));
    home.add(new Saved("coder", SURFACE, NOON, "third", null));

    assertThat(allRows(control))
        .contains(firstRow)
        .extracting(row -> row.ref().id())
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void nullAndEmptyAreTheSameAbsentPart() throws Exception {
    open(Layout.BINDINGS_TABLE);
    home.start("default", SURFACE);
    List<SessionRow> withEmptyParts = allRows(control);

    Sql.run(
        home.database("default"),
        "UPDATE bindings SET thread_id = NULL, participant_id = NULL, ended_at = '', end_reason ="
            + " ''");

    assertThat(allRows(control))
        .isEqualTo(withEmptyParts)
        .extracting(SessionRow::surface, SessionRow::archived)
        .containsExactly(tuple(Optional.of(SURFACE), false));
  }

  @Test
  void anUnknownTimeOrWorkerDoesNotHideABinding() throws Exception {
    open(Layout.BINDINGS_TABLE);
    home.add(new Saved("default", SURFACE, "yesterday", "w", null));
    Sql.run(home.database("default"), "UPDATE bindings SET worker_harness = 'Not An Id'");

    assertThat(allRows(control))
        .extracting(SessionRow::updatedAt, SessionRow::worker)
        .containsExactly(tuple(Instant.EPOCH, Optional.empty()));
  }

  @Test
  void whatTheOrchestratorDoesNotCountAsItsOwnIsLeftOut() throws Exception {
    open(Layout.ROUTING_TABLE);
    home.start("default", SURFACE);
    home.start(".trash", SURFACE);
    Files.writeString(home.root.resolve("profiles/notes.txt"), "");
    Path database = home.database("default");
    Layout.BINDINGS_TABLE.write(
        home.root, List.of(new Saved("default", "old|dm|||", NOON, null, null)));
    Sql.run(
        database,
        "INSERT INTO gateway_routing SELECT '/elsewhere', session_key, entry_json FROM"
            + " gateway_routing");
    Sql.run(
        database,
        "INSERT INTO gateway_routing VALUES (?, 'hermes', '{\"session_id\":\"h\"}')",
        Layout.scope(home.root));

    assertThat(allRows(control))
        .extracting(SessionRow::surface)
        .containsExactly(Optional.of(SURFACE));
  }

  @Test
  void aBrokenProfileIsAProblemBesideTheOthers() throws Exception {
    open(Layout.ROUTING_TABLE);
    home.start("default", SURFACE);
    home.start("coder", SURFACE);
    Files.writeString(home.database("default"), "not a database ".repeat(100));

    SessionPage all = control.list(SessionQuery.builder().build());
    SessionPage sound = control.list(SessionQuery.builder().profile("coder").build());

    assertThat(all.sessions()).hasSize(1).isEqualTo(sound.sessions());
    assertThat(all.problems())
        .singleElement()
        .asString()
        .contains(home.database("default").toString());
    assertThat(sound.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"prompt\":\"private",
        "{\"metadata\":{\"supercode\":{\"binding\":\"private\"}}}"
      })
  void aDamagedEntryIsAProblemAndNeverAnAbsentBinding(String entry) throws Exception {
    open(Layout.ROUTING_TABLE);
    home.start("default", "loopback|dm|sound||");
    home.start("default", SURFACE);
    Sql.run(
        home.database("default"),
        "UPDATE gateway_routing SET entry_json = ? WHERE session_key = ?",
        entry,
        SURFACE);

    SessionPage page = control.list(SessionQuery.builder().build());

    assertThat(page.sessions()).hasSize(1);
    assertThat(page.problems())
        .singleElement()
        .asString()
        .contains("damaged")
        .doesNotContain("private");
    resetFails(control, on(SURFACE), Reason.STORE_UNREADABLE, Effect.NONE);
  }

  @Test
  void theHomeIsTheConfiguredOneThenTheVariableThenBelowTheUsersHome() throws Exception {
    open(Layout.ROUTING_TABLE);
    home.start("default", SURFACE);
    Links.create(
        Files.createDirectory(folder.resolve(".supercode")).resolve("orchestrator"), home.root);
    Map<String, String> elsewhere =
        Map.of(
            "HOME",
            folder.toString(),
            "SUPERCODE_ORCHESTRATOR_HOME",
            folder.resolve("none").toString());

    try (SessionControl byUser =
            home.control().environment(Map.of("HOME", folder.toString())).build();
        SessionControl byVariable = home.control().environment(elsewhere).build();
        SessionControl configured =
            home.control().environment(elsewhere).home(HarnessId.ORCHESTRATOR, home.root).build();
        SessionControl homeless = home.control().environment(Map.of()).build()) {
      assertThat(allRows(byUser)).hasSize(1);
      assertThat(allRows(byVariable)).isEmpty();
      assertThat(allRows(configured)).hasSize(1);
      assertThat(allRows(homeless)).isEmpty();
      resetFails(homeless, on(SURFACE), Reason.BAD_ARGUMENT, Effect.NONE);
      resetFails(
          configured,
          on(SURFACE).home(HarnessId.ORCHESTRATOR, folder.resolve("none")),
          Reason.NOT_FOUND,
          Effect.NONE);
    }
  }

  private void open(Layout layout) throws IOException {
    home = new FakeHome(folder, layout);
    control = home.control().build();
  }
}
