package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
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
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real OpenCode 2, through a given server and a private one, and beside version 1, whose command
 * and database file it has.
 */
class OpenCode2IT {
  private static final SessionQuery ALL =
      SessionQuery.builder().harnesses(HarnessId.OPENCODE).state(SessionQuery.State.ALL).build();

  @AutoClose private final RealOpenCode first;
  @AutoClose private final RealOpenCode2 second;
  private final Lab lab;

  OpenCode2IT(@TempDir Path folder) throws IOException {
    first = new RealOpenCode(folder);
    second = new RealOpenCode2(folder);
    lab = second.lab;
  }

  @AfterEach
  void noBackgroundServiceWasStarted() {
    assertThat(lab.home.resolve(".local/state/opencode/service.json")).doesNotExist();
  }

  private SessionControl control(boolean given) throws Exception {
    return given ? second.through(second.server()).build() : second.open();
  }

  private void assertRefused(
      SessionControl control, SessionRef session, Reason reason, String why) {
    for (Executable call :
        List.<Executable>of(
            () -> control.delete(session),
            () -> control.archive(session),
            () -> control.unarchive(session),
            () -> control.rename(session, "renamed"),
            () -> control.newSession(HarnessId.OPENCODE, lab.project),
            () -> control.resumeCommand(session))) {
      assertThat(failure(reason, Effect.NONE, call)).hasMessageContaining(why);
    }
    assertThat(control.harnesses())
        .filteredOn(harness -> harness.id().equals(HarnessId.OPENCODE))
        .map(info -> info.availability(SessionVerb.DELETE).reason().orElse(""))
        .singleElement()
        .asString()
        .contains(why);
  }

  private JsonNode own(SessionRef session) throws Exception {
    return second.ownListing().get(session.id());
  }

  @Test
  void itsOwnListingAgreesAfterEveryVerbThroughEitherServer() throws Exception {
    for (boolean given : List.of(true, false)) {
      SessionRef session = second.create("hello");
      SessionRef child = second.createEmpty(Map.of("parentID", session.id()));
      SessionRef grandchild = second.createEmpty(Map.of("parentID", child.id()));
      String fork = second.send("POST", session, "/fork", Map.of()).at("/data/id").asText();
      try (SessionControl control = control(given)) {
        assertThat(control.find(session).orElseThrow().sizeBytes().orElseThrow())
            .isEqualTo(bytesIn(session, "session_message"))
            .isPositive();

        control.rename(session, "née \"x\" 日本");
        assertThat(own(session).path("title").asText()).isEqualTo("née \"x\" 日本");

        SessionMutationOutcome archived = control.archive(session);
        assertThat(archived.ran())
            .endsWith("/api/session/" + session.id() + " {\"archived\":true}");
        assertThat(archived.proof().source())
            .isEqualTo(given ? Proof.Source.HARNESS : Proof.Source.STORE);
        assertThat(own(session).path("time").has("archived")).isTrue();
        assertThat(own(child).path("time").has("archived")).isFalse();

        assertThat(control.unarchive(session).warnings()).isEmpty();
        assertThat(own(session).path("time").has("archived")).isFalse();

        SessionMutationOutcome deleted = control.delete(session);
        assertThat(deleted.affected()).containsExactly(child, grandchild);
        assertThat(deleted.notices()).isEmpty();
        assertThat(second.ownListing()).containsOnlyKeys(fork);
        control.delete(SessionRef.of(HarnessId.OPENCODE, fork));

        Path folder = Files.createDirectory(lab.home.resolve("sp ace é 日本+a%20b"));
        SessionRef created = control.newSession(HarnessId.OPENCODE, folder).ref();
        assertThat(own(created).at("/location/directory").asText()).isEqualTo(folder.toString());
        assertThat(control.find(created).flatMap(SessionRow::cwd)).contains(folder.toString());
        Files.delete(folder);
        control.delete(created);
        assertThat(second.ownListing()).isEmpty();
      }
    }
  }

  @Test
  void aTurnIsStoppedOnlyThroughTheServerThatRunsIt() throws Exception {
    SessionRef parent = second.createEmpty(Map.of("title", "parent"));
    SessionRef child = second.createEmpty(Map.of("title", "child", "parentID", parent.id()));
    SessionRef crashed = second.createEmpty(Map.of("title", "crashed"));
    SessionMutation stopping = SessionMutation.builder(parent).whenBusy(WhenBusy.STOP).build();
    second.startEndlessTurn(child, lab.project);
    second.startEndlessTurn(crashed, lab.project);

    try (OpenCodeClient other = second.serve();
        SessionControl throughOther = second.through(other).build();
        SessionControl given = control(true);
        SessionControl own = control(false)) {
      for (SessionControl elsewhere : List.of(throughOther, own)) {
        failure(Reason.IN_USE, Effect.NONE, () -> elsewhere.mutate(SessionVerb.DELETE, stopping));
      }
      assertThat(failure(Reason.IN_USE, Effect.NONE, () -> given.delete(parent)).blockers())
          .containsExactly(child);
      assertThat(second.model.slowStreamsCut).hasValue(0);

      assertThat(given.mutate(SessionVerb.DELETE, stopping).warnings())
          .containsExactly("A running turn was stopped first.");
      Lab.await("the stream to be cut", () -> second.model.slowStreamsCut.get() == 1);
      assertThat(second.ownListing()).containsOnlyKeys(crashed.id());
    }

    second.stopServer();
    int asked = second.model.requests.size();
    try (SessionControl own = control(false)) {
      assertThat(own.archive(crashed).changed()).isTrue();
    }
    assertThat(second.model.requests).as("after a private server has run").hasSize(asked);
  }

  @Test
  void listingPassesTheWindowAndLosesNoTie() throws Exception {
    SessionRef parent = second.createEmpty(Map.of("title", "parent"));
    for (int n = 0; n < 459; n++) {
      second.createEmpty(n % 2 == 0 ? Map.of() : Map.of("parentID", parent.id()));
    }
    Lab.sql(
        second.database(),
        "UPDATE session_v2 SET time_updated = 1790000000000 + CASE WHEN rowid <= 260 THEN 50 ELSE"
            + " rowid % 100 END");

    try (SessionControl given = control(true);
        SessionControl database = control(false)) {
      for (boolean children : List.of(true, false)) {
        SessionQuery query = ALL.toBuilder().children(children).limit(70).build();
        List<SessionRow> rows = database.stream(query).toList();

        assertThat(rows).doesNotHaveDuplicates().hasSize(children ? 460 : 231);
        assertThat(given.stream(query)).containsExactlyElementsOf(rows);
      }
      assertThat(given.plan(SessionVerb.DELETE, SessionMutation.of(parent)).affected())
          .hasSize(229);
    }
  }

  @Test
  void aDeleteNamesTheOutputThatIsKeptInFiles() throws Exception {
    second.model.script.when(
        "COUNT", Script.Reply.text("").calling("shell", "{\"command\": \"seq 700000 700009\"}"));
    SessionRef byTool = second.createEmpty(Map.of("title", "by a tool"));
    second.prompt(byTool, "COUNT");
    SessionRef byHand = second.createEmpty(Map.of("title", "by hand"));
    second.send("POST", byHand, "/shell", Map.of("command", "seq 800000 800009"));
    Lab.await(
        "the command to end",
        () ->
            second
                .send("GET", byHand, "/message", null)
                .findValuesAsText("status")
                .contains("exited"));

    try (SessionControl control = control(true)) {
      Path shell = second.database().resolveSibling("shell");
      for (SessionRef session : List.of(byTool, byHand)) {
        assertThat(Lab.messages(control.delete(session).notices(), Notice.COPY_REMAINS))
            .singleElement()
            .asString()
            .endsWith(shell + ".");
      }
      assertThat(control.delete(second.create("no command")).notices()).isEmpty();
      assertThat(LiveFolder.filesHolding(shell, "700005", "800005")).hasSize(2);
    }
  }

  @Test
  void aResumeCommandShowsTheConversationAndLeavesNothingRunning() throws Exception {
    SessionRef session = second.createEmpty(Map.of("title", "resumed"));
    second.addTurn(session, "hello", "giraffe");
    lab.environment.put("OPENCODE_PASSWORD", OpenCodeClient.PASSWORD);
    lab.environment.put("TERM", "xterm-256color");

    try (SessionControl given =
            lab.control().endpoint(HarnessId.OPENCODE, second.server().url).build();
        SessionControl own = control(false)) {
      for (SessionControl control : List.of(given, own)) {
        Path screen = Files.createTempFile(lab.home, "screen", null);
        String line = "stty rows 40 cols 120; " + control.resumeCommand(session).toShellLine();
        Process terminal =
            lab.process(List.of("script", "-qfc", line, "/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile())
                .start();
        try {
          Lab.await(
              "the answer to be shown",
              () -> Files.readString(screen, StandardCharsets.ISO_8859_1).contains("giraffe"));
        } finally {
          Lab.stop(terminal);
        }
      }
    }
    assertThat(second.ownListing()).containsOnlyKeys(session.id());
  }

  @Test
  void eachVersionIsKeptToItsOwnStoreBeforeAndAfterAnUpgrade() throws Exception {
    SessionRef old = first.create("old");
    SessionRef unarchived = first.server().create(lab.project, Map.of("title", "unarchived"));
    try (SessionControl throughFirst = first.through(first.server()).build();
        SessionControl ofFirst = first.open();
        SessionControl ofSecond = second.open()) {
      throughFirst.archive(unarchived);
      throughFirst.unarchive(unarchived);
      assertThat(ofSecond.find(old).orElseThrow().sizeBytes())
          .hasValue(bytesIn(old, "message") + bytesIn(old, "part"));
      assertRefused(ofSecond, old, Reason.NO_DOOR, "could upgrade the store");
      assertRunsDoNotUpgrade();
      assertThat(Lab.sql(first.database(), "SELECT name FROM sqlite_master"))
          .doesNotContain("session_v2");

      second.server();
      assertRefused(throughFirst, old, Reason.STORE_UNREADABLE, "session_v2");
      assertThat(throughFirst.list(ALL).sessions()).isEmpty();
      assertThat(throughFirst.list(ALL).problems())
          .singleElement()
          .asString()
          .contains("session_v2");
      assertRefused(ofFirst, old, Reason.NO_DOOR, "belongs to OpenCode 2");

      try (SessionControl throughSecond = control(true)) {
        assertThat(ofSecond.list(ALL)).isEqualTo(throughSecond.list(ALL));
        assertThat(ofSecond.list(ALL).sessions())
            .extracting(SessionRow::ref, SessionRow::archived)
            .containsExactlyInAnyOrder(tuple(old, false), tuple(unarchived, true));
        assertThat(throughSecond.unarchive(unarchived).changed()).isTrue();
        assertThat(second.stored(unarchived)).isEqualTo(Stored.ACTIVE);
        assertThat(Lab.messages(throughSecond.delete(old).notices(), Notice.COPY_REMAINS))
            .singleElement()
            .asString()
            .contains("OpenCode 1 keeps", "opencode session delete " + old.id());
      }
      assertThat(first.ownListing()).containsKey(old.id());
      first.lab.run(first.program, "session", "delete", old.id(), "--pure").succeeded();
      assertThat(first.ownListing()).containsOnlyKeys(unarchived.id());

      first.server().create(lab.project, Map.of("title", "after the upgrade"));
      assertThat(ofSecond.list(ALL).sessions())
          .extracting(SessionRow::ref)
          .containsExactly(unarchived);
      assertThat(ofSecond.list(ALL).problems())
          .singleElement()
          .asString()
          .contains("OpenCode 1 has made or changed 1 ");
    }
  }

  private void assertRunsDoNotUpgrade() throws IOException {
    try (OpenCodeRuns runs = second.runsOn(RealOpenClaw.freePort())) {
      assertThat(failure(Reason.NO_DOOR, Effect.NONE, runs::serve))
          .hasMessageContainingAll(RealOpenCode2.VERSION_2, "would upgrade");
    }
  }

  private long bytesIn(SessionRef session, String table) throws SQLException {
    String query = "SELECT data FROM " + table + " WHERE session_id = ?";
    return String.join("", Lab.sql(second.database(), query, session.id())).getBytes(UTF_8).length;
  }
}
