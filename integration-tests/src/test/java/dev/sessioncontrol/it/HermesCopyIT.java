package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.hermes.HermesAdapter;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hands over on a real Hermes, which then has to carry on. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HermesCopyIT {
  private static final ForeignConversation FOREIGN = new ForeignConversation();

  @AutoClose private static RealHermes hermes;
  @AutoClose private static SessionControl control;
  private static JsonNode made;
  private static SessionRef main;

  @BeforeAll
  static void makeHistory(@TempDir Path folder) throws Exception {
    hermes = new RealHermes(folder);
    made = HermesHistory.make(hermes, folder);
    main = RealHermes.ref(made.path("main").asText());
    control = hermes.withDashboard().adapters(new HermesAdapter(), FOREIGN.harness).build();
  }

  /** It comes first, while the history is as Hermes stored it. */
  @Test
  @Order(1)
  void aForkCallsNoModelAndHasWhatTheModelHadAtItsCut() throws Exception {
    hermes.model.requests.clear();

    SessionRef whole = control.fork(main).ref();
    SessionRef putAway = forkBefore("third");
    SessionRef atSummary = forkBefore("WAIT for it");

    assertThat(hermes.model.requests).isEmpty();
    assertThat(entries(whole)).isEqualTo(entries(main));
    assertThat(given(whole)).isEqualTo(given(main));
    assertThat(given(atSummary)).isEqualTo(exportedAfterFirstCompression());
    assertThat(hermes.ownListing("default"))
        .contains(whole.id(), putAway.id(), atSummary.id())
        .noneMatch(id -> id.startsWith("earlier"));
    assertThat(resume(whole)).contains("CONTEXT COMPACTION", "sixth");
    assertThat(resume(putAway))
        .contains("LOOK around", "SPLIT the work")
        .doesNotContain("third", "CONTEXT COMPACTION");
  }

  @Test
  @Order(2)
  void whatWasTrashedComesBackWithAllItsEntriesAndCarriesOn() throws Exception {
    control.archive(main);
    SessionRow row = control.find(main).orElseThrow();
    List<String> entries = entries(main);
    List<String> given = given(main);
    SessionMutation trash = SessionMutation.builder(main).keepBackup(true).build();
    SessionPlan plan = control.plan(SessionVerb.DELETE, trash);
    assertThat(String.join(" ", Lab.messages(plan.notices(), Notice.NOT_RESTORED)))
        .contains("undone", "usage by model", "A branch");
    SessionRow subagent = plan.affected().get(0);
    SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();

    assertThat(control.restore(backup).affected()).containsExactly(subagent.ref());

    assertThat(control.find(main)).contains(row);
    assertThat(control.find(subagent.ref())).contains(subagent);
    assertThat(entries(main)).isEqualTo(entries);
    assertThat(given(main)).isEqualTo(given);

    // As if it had been killed after the first session, and then before the subagent.
    List<String> chain =
        hermes.sql(
            "WITH RECURSIVE up(id) AS (SELECT ? UNION SELECT parent_session_id FROM sessions JOIN"
                + " up USING (id)) SELECT id FROM up WHERE id NOT NULL",
            main.id());
    assertThat(chain).hasSize(3);
    for (List<String> gone : List.of(chain.subList(0, 2), List.<String>of())) {
      for (String id : Stream.concat(Stream.of(subagent.ref().id()), gone.stream()).toList()) {
        hermes.sql("DELETE FROM messages WHERE session_id = ?", id);
        hermes.sql("DELETE FROM sessions WHERE id = ?", id);
      }
      assertThat(control.restore(backup).changed()).isTrue();
      assertThat(entries(main)).isEqualTo(entries);
      assertThat(control.find(subagent.ref())).contains(subagent);
    }

    control.unarchive(main);
    assertThat(hermes.ownListing("default"))
        .contains(main.id())
        .doesNotContainAnyElementsOf(chain.subList(1, 3));
    assertThat(resume(main))
        .contains("CONTEXT COMPACTION", "sixth")
        .doesNotContain("take this back");
  }

  @Test
  void aConversationIsHandedOverAsText() throws Exception {
    hermes.model.requests.clear();
    SessionMutation handOver =
        FOREIGN.to(HarnessId.HERMES, hermes.lab.project).title("handed over").build();

    SessionRef fork = control.mutate(SessionVerb.FORK, handOver).ref();

    assertThat(hermes.model.requests).isEmpty();
    Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(SessionVerb.FORK, handOver));
    assertThat(String.join("\n", Lab.parse(resume(fork)).findValuesAsText("content")))
        .contains(ForeignConversation.GREETING)
        .containsSubsequence(ForeignConversation.AWKWARD);
  }

  @Test
  void moreThanOneImportTakesComesBackIfItWasPutAway() throws Exception {
    hermes.write(
        hermes.root,
        """
        add('large')
        for n in range(12): db.append_message('large', 'tool', str(n) + ' 日\\n' * 120000)
        db.append_message('large', 'user', [{'type': 'text', 'text': 'see'}, {'type': 'image_url', 'image_url': {'url': 'x' * 300000}}])
        db.archive_and_compact('large', [{'role': 'user', 'content': '[CONTEXT SUMMARY]: gist'}, {'role': 'assistant', 'content': 'on we go'}])
        db.set_session_title('large', 'taken')
        """);
    SessionRef large = RealHermes.ref("large");
    List<String> entries = entries(large);
    control.mutate(SessionVerb.DELETE, SessionMutation.builder(large).keepBackup(true).build());
    hermes.sql(
        "INSERT INTO sessions (id, source, started_at, title) VALUES ('other', 'cli', 1, 'taken')");

    List<String> restore =
        hermes.lab.cliCommand(
            "--json", "restore", "hermes", "large", "--base-url", hermes.dashboard().toString());
    Lab.Run run =
        hermes
            .lab
            .runLine(
                "JDK_JAVA_OPTIONS=-Xmx64m HERMES_DASHBOARD_SESSION_TOKEN="
                    + RealHermes.TOKEN
                    + " "
                    + ShellWords.join(restore))
            .succeeded();

    assertThat(entries(large)).isEqualTo(entries).contains("context: [image]");
    assertThat(given(large)).containsExactly("user|[CONTEXT SUMMARY]: gist", "assistant|on we go");
    assertThat(run.json().path("notices").toString()).contains("which other has now");
  }

  @Test
  void aDashboardOfAnotherHomeIsSentNothing(@TempDir Path elsewhere) throws Exception {
    List<String> before = hermes.sql("SELECT id FROM sessions");
    SessionMutation handOver =
        FOREIGN
            .to(HarnessId.HERMES, hermes.lab.project)
            .home(HarnessId.HERMES, elsewhere)
            .baseUrl(hermes.dashboard())
            .credentials(Credentials.bearer(RealHermes.TOKEN))
            .build();

    assertThat(
            Lab.failure(
                Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(SessionVerb.FORK, handOver)))
        .hasMessageContaining("does not serve");
    assertThat(hermes.sql("SELECT id FROM sessions")).isEqualTo(before);
  }

  private static List<String> exportedAfterFirstCompression() {
    return made.at("/exports/1/messages")
        .valueStream()
        .map(message -> message.path("role").asText() + "|" + message.path("content").asText())
        .toList();
  }

  private static SessionRef forkBefore(String prompt) {
    try (Stream<SessionEntry> entries = control.entries(main)) {
      int cut =
          entries
              .filter(entry -> entry.kind().isMessage())
              .map(SessionEntry::text)
              .toList()
              .indexOf(prompt);
      return control
          .mutate(SessionVerb.FORK, SessionMutation.builder(main).upTo(cut).build())
          .ref();
    }
  }

  /** Returns the messages that Hermes loads for the model. */
  private static List<String> given(SessionRef ref) throws SQLException {
    return hermes.sql(
        "SELECT role, content FROM messages WHERE session_id = ? AND active ORDER BY id", ref.id());
  }

  private static String resume(SessionRef ref) throws Exception {
    return hermes.resume(control.resumeCommand(ref));
  }

  private static List<String> entries(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return Conversations.shown(entries.toList());
    }
  }
}
