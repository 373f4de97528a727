package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The verbs and the listings of the first generation, through a given server and a private one. The
 * tests share the user's server, and each starts with no session.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OpenCodeVerbs {
  RealOpenCode openCode;
  Lab lab;

  abstract RealOpenCode install(Path folder) throws IOException;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    openCode = install(folder);
    openCode.rememberVersion();
    lab = openCode.lab;
  }

  @AfterEach
  void forgetSessions() throws Exception {
    for (String table : List.of("part", "message", "session")) {
      Lab.sql(openCode.database(), "DELETE FROM " + table);
    }
    openCode.model.slowStreamsCut.set(0);
  }

  @AfterAll
  void stop() {
    openCode.close();
  }

  SessionControl control(boolean given) throws Exception {
    return given ? openCode.through(openCode.server()).build() : openCode.open();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itsOwnListingAgreesAfterEveryVerb(boolean given, @TempDir Path folders) throws Exception {
    SessionRef session = openCode.create("hello");
    SessionRef child = openCode.server().create(lab.project, Map.of("parentID", session.id()));
    SessionRef grandchild = openCode.server().create(lab.project, Map.of("parentID", child.id()));
    try (SessionControl control = control(given)) {
      control.rename(session, "née \"x\" 日本");
      assertThat(openCode.ownListing().get(session.id()).path("title").asText())
          .isEqualTo("née \"x\" 日本");

      SessionMutationOutcome archived = control.archive(session);
      assertThat(archived.ran())
          .matches(
              "PATCH http://127.0.0.1:\\d+/session/"
                  + session.id()
                  + " \\{\"time\":\\{\"archived\":\\d+}}");
      assertThat(archived.proof().source())
          .isEqualTo(given ? Proof.Source.HARNESS : Proof.Source.STORE);
      assertThat(archived.warnings()).isEmpty();
      assertThat(List.of(openCode.stored(session), openCode.stored(child)))
          .containsExactly(Stored.ARCHIVED, Stored.ACTIVE);

      assertThat(control.unarchive(session).warnings())
          .singleElement()
          .asString()
          .contains("keeps hiding");
      assertThat(openCode.stored(session)).isEqualTo(Stored.ACTIVE);
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(session);

      assertThat(control.delete(session).affected()).containsExactly(child, grandchild);
      assertThat(openCode.ownListing()).isEmpty();

      for (String name : List.of("sp ace é 日本+x", "a%20b")) {
        Path folder = Files.createDirectory(folders.toRealPath().resolve(name));
        SessionRef created = control.newSession(openCode.harness, folder).ref();

        assertThat(openCode.ownListing().get(created.id()).at("/location/directory").asText())
            .isEqualTo(folder.toString());
        assertThat(control.list(SessionQuery.builder().cwd(folder).build()).sessions())
            .extracting(SessionRow::ref, row -> row.cwd().orElseThrow())
            .containsExactly(tuple(created, folder.toString()));
        Files.delete(folder);
        assertThat(control.delete(created).changed())
            .as("a delete after its folder is gone")
            .isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sp ace é 日本+x", "a%20b"})
  void aBusySessionInAnotherFolderIsRefusedOrStoppedFirst(String name, @TempDir Path folders)
      throws Exception {
    // OpenCode runs the turns of a%20b in this folder, and fails without it.
    Files.createDirectory(folders.toRealPath().resolve("a b"));
    Path elsewhere = Files.createDirectory(folders.toRealPath().resolve(name));
    SessionRef parent = openCode.server().create(elsewhere, Map.of("title", "parent"));
    SessionRef child =
        openCode.server().create(elsewhere, Map.of("title", "child", "parentID", parent.id()));
    try (SessionControl control = control(true)) {
      openCode.startEndlessTurn(child, elsewhere);
      assertThat(failure(Reason.IN_USE, Effect.NONE, () -> control.delete(parent)).blockers())
          .containsExactly(child);
      openCode.startEndlessTurn(parent, elsewhere);
      failure(Reason.IN_USE, Effect.NONE, () -> control.archive(parent));
      assertThat(openCode.model.slowStreamsCut).hasValue(0);

      SessionMutationOutcome deleted =
          control.mutate(
              SessionVerb.DELETE, SessionMutation.builder(parent).whenBusy(WhenBusy.STOP).build());

      assertThat(deleted.warnings()).contains("A running turn was stopped first.");
      Lab.await("both streams to be cut", () -> openCode.model.slowStreamsCut.get() == 2);
      assertThat(openCode.ownListing()).isEmpty();
    }
  }

  @Test
  void listingPassesTheWindowAndLosesNoTie() throws Exception {
    openCode.server().create(lab.project, Map.of("title", "session"));
    Lab.sql(
        openCode.database(),
        """
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 459)
        INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
        SELECT id || i, project_id, slug, directory, title || i, version, time_created, 0 FROM session, n
        """);
    Lab.sql(
        openCode.database(),
        "UPDATE session SET time_updated = 1790000000000 + CASE WHEN rowid <= 260 THEN 50 ELSE"
            + " rowid % 100 END");

    try (SessionControl given = control(true);
        SessionControl database = control(false)) {
      SessionQuery query = SessionQuery.builder().harnesses(openCode.harness).limit(70).build();
      List<SessionRow> rows = database.stream(query).toList();

      assertThat(rows)
          .extracting(row -> row.ref().id())
          .containsExactlyInAnyOrderElementsOf(openCode.ownListing().keySet())
          .hasSize(460);
      assertThat(given.stream(query)).containsExactlyElementsOf(rows);
    }
  }

  @Test
  void aTurnMakesAPlanStale() throws Exception {
    SessionRef session = openCode.create("used again");
    try (SessionControl control = control(false)) {
      SessionPlan plan = control.plan(SessionVerb.DELETE, SessionMutation.of(session));
      SessionMutation planned = SessionMutation.builder(session).expecting(plan).build();
      openCode.addTurn(session, "one more thing", "here it is");

      failure(Reason.STALE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, planned));
    }
  }
}
