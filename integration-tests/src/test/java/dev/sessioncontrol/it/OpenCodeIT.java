package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verbs and the listings, against real OpenCode: through a given server and a private one. */
class OpenCodeIT {
  @AutoClose private RealOpenCode openCode;
  private Lab lab;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    openCode = new RealOpenCode(folder);
    lab = openCode.lab;
  }

  private SessionControl control(boolean given) throws Exception {
    return given ? openCode.through(openCode.server()).build() : openCode.open();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void openCodesOwnListingAgreesAfterEveryVerb(boolean given) throws Exception {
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
        Path folder = Files.createDirectory(lab.home.resolve(name));
        SessionRef created = control.newSession(HarnessId.OPENCODE, folder).ref();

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
  @ValueSource(booleans = {true, false})
  void everyVerbWorksThroughTheJar(boolean given) throws Exception {
    SessionRef session = openCode.create("hello");
    lab.environment.put("OPENCODE_SERVER_PASSWORD", OpenCodeClient.PASSWORD);
    List<String> server =
        given ? List.of("--base-url", openCode.server().url.toString()) : List.of();
    Function<String, String[]> words =
        line ->
            Stream.concat(Stream.of(line.split(" ", -1)), server.stream()).toArray(String[]::new);

    String created = lab.cliJson(words.apply("new opencode")).path("session").asText();
    assertThat(
            lab.cliJson(words.apply("list --harness opencode"))
                .at("/sessions")
                .findValuesAsText("id"))
        .containsExactly(created, session.id());
    lab.cliJson(words.apply("rename opencode " + session.id() + " née"));
    assertThat(openCode.ownListing().get(session.id()).path("title").asText()).isEqualTo("née");
    lab.cliJson(words.apply("archive opencode " + session.id()));
    assertThat(openCode.stored(session)).isEqualTo(Stored.ARCHIVED);
    lab.cliJson(words.apply("unarchive opencode " + session.id()));
    assertThat(openCode.stored(session)).isEqualTo(Stored.ACTIVE);
    lab.cliJson(words.apply("delete opencode " + session.id() + " --yes"));

    assertThat(
            Lab.parse(
                    lab.run(openCode.program, "session", "list", "--pure", "--format", "json")
                        .succeeded()
                        .out())
                .findValuesAsText("id"))
        .containsExactly(created);
  }

  @Test
  void aPrivateServerStartsTheFirstSessionOfAnEmptyHome() throws Exception {
    try (SessionControl control = openCode.open()) {
      assertThat(control.harnesses())
          .filteredOn(info -> info.id().equals(HarnessId.OPENCODE))
          .flatExtracting(HarnessInfo::version)
          .containsExactly(Optional.of(RealOpenCode.VERSION));
      assertThat(lab.home.toFile().list())
          .as("after asking for the version")
          .containsExactly("project");

      SessionRef created =
          control
              .mutate(
                  SessionVerb.NEW,
                  SessionMutation.builder(HarnessId.OPENCODE)
                      .cwd(lab.project)
                      .title("first")
                      .build())
              .ref();
      assertThat(control.find(created).flatMap(SessionRow::title)).contains("first");
    }
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sp ace é 日本+x", "a%20b"})
  void aBusySessionInAnotherFolderIsRefusedOrStoppedFirst(String name) throws Exception {
    // OpenCode runs the turns of a%20b in this folder, and fails without it.
    Files.createDirectory(lab.home.resolve("a b"));
    Path elsewhere = Files.createDirectory(lab.home.resolve(name));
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
  void aTurnInAnotherProcessIsInUseUntilThatProcessIsGone() throws Exception {
    SessionRef session = openCode.create("busy elsewhere");
    SessionRef idle = openCode.create("idle");
    openCode.startEndlessTurn(session, lab.project);
    SessionMutation stopping = SessionMutation.builder(session).whenBusy(WhenBusy.STOP).build();

    try (OpenCodeClient second = new OpenCodeClient(lab, openCode.program, Map.of());
        SessionControl throughSecond = openCode.through(second).build()) {
      failure(Reason.IN_USE, Effect.NONE, () -> throughSecond.mutate(SessionVerb.DELETE, stopping));
    }
    try (SessionControl control = control(false)) {
      failure(Reason.IN_USE, Effect.NONE, () -> control.delete(session));
      failure(Reason.IN_USE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, stopping));
      // From here on our own private server has the database open too, and must not count.
      control.archive(idle);

      openCode.stopServer();
      assertThat(control.delete(session).changed()).isTrue();
    }
  }

  @Test
  void theProofComesFromTheStoreThatTheServerChanges() throws Exception {
    try (OpenCodeClient other =
            new OpenCodeClient(lab, openCode.program, Map.of("OPENCODE_DB", "other.db"));
        SessionControl given = openCode.through(other).build();
        SessionControl byDefault = openCode.open()) {
      SessionRef session = other.create(lab.project, Map.of());

      failure(Reason.NOT_FOUND, Effect.NONE, () -> byDefault.delete(session));
      assertThat(given.archive(session).proof().source()).isEqualTo(Proof.Source.HARNESS);

      lab.environment.put("OPENCODE_DB", "other.db");
      try (SessionControl named = openCode.open()) {
        assertThat(named.delete(session).changed()).isTrue();
      }
      assertThat(given.find(session)).isEmpty();
      assertThat(openCode.database()).doesNotExist();
    }
  }

  @Test
  void listingPassesTheWindowAndLosesNoTie() throws Exception {
    for (int n = 0; n < 460; n++) {
      openCode.server().create(lab.project, Map.of("title", "session " + n));
    }
    Lab.sql(
        openCode.database(),
        "UPDATE session SET time_updated = 1790000000000 + CASE WHEN rowid <= 260 THEN 50 ELSE"
            + " rowid % 100 END");

    try (SessionControl given = control(true);
        SessionControl database = control(false)) {
      SessionQuery query = SessionQuery.builder().harnesses(HarnessId.OPENCODE).limit(70).build();
      List<SessionRow> rows = database.stream(query).toList();

      assertThat(rows)
          .extracting(row -> row.ref().id())
          .containsExactlyInAnyOrderElementsOf(openCode.ownListing().keySet())
          .hasSize(460);
      assertThat(given.stream(query)).containsExactlyElementsOf(rows);
    }
  }

  @Test
  void wrongCredentialsAndABrokenConfigAreNamedAndNeverQuoted() throws Exception {
    Path broken = Files.createDirectory(lab.home.resolve("broken"));
    SessionRef session = openCode.server().create(broken, Map.of());
    openCode.stopServer();
    Files.writeString(broken.resolve("opencode.json"), "{\"key\": \"made-up-secret\" oops");

    try (SessionControl given = control(true);
        SessionControl own = control(false)) {
      for (Credentials wrong :
          List.of(
              Credentials.basic("opencode", "made-up-secret"),
              Credentials.bearer("made-up-secret"))) {
        SessionMutation mutation = SessionMutation.builder(session).credentials(wrong).build();
        assertThat(
                failure(
                    Reason.UNAUTHORIZED,
                    Effect.NONE,
                    () -> given.mutate(SessionVerb.DELETE, mutation)))
            .hasMessageNotContaining("made-up-secret");
      }
      assertThat(failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> given.delete(session)))
          .hasMessageContaining("opencode.json")
          .hasMessageNotContaining("made-up-secret");
      assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> own.delete(session)))
          .hasMessageContaining("opencode.json")
          .hasMessageNotContaining("made-up-secret");
    }
  }
}
