package dev.sessioncontrol.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.opencode.FakeOpenCode.Answer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  private static final String ANSWER = "'role':'assistant','modelID':'m',";

  @TempDir private Path home;

  @Test
  void eachStepOfEitherEngineCountsThoughItIsUndone() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      String step = "{'type':'step-finish','cost':0.25," + tokens(100) + "}";
      store.classic("msg_1", ANSWER + "'cost':0.5," + tokens(100), step, step);
      store.classic("msg_2", ANSWER + "'cost':0," + tokens(7));
      store.api("assistant", "'model':{'id':'other'}," + tokens(1000));
      store.undo("{'messageID':'msg_1'}");

      UsageReport report = usage(store.control(), UsageReport.By.MODEL);

      assertThat(inputs(report)).containsExactly("other 1000", "m 207");
      assertThat(report.total().tokens()).isEqualTo(TokenCounts.of(1207L, 20L, 16L, 20L));
      assertThat(report.total().cost()).contains(new BigDecimal("0.5"));
      assertThat(report.groups().get(0).cost()).isEmpty();
    }
  }

  @Test
  void aForksCopiesCountOnlyOnceTheSourceIsGone() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.classic("msg_1", ANSWER + tokens(100));
      store.sql("INSERT INTO session VALUES ('ses_2', NULL, '/work', 'fork', 6, 7, NULL, NULL)");
      store.sql("INSERT INTO message SELECT 'msg_2', 'ses_2', time_created, data FROM message");
      store.time = 7;
      store.classic("msg_3", ANSWER + tokens(100));
      store.sql("UPDATE message SET session_id = 'ses_2' WHERE id = 'msg_3'");

      assertThat(inputs(store)).containsExactlyInAnyOrder("ses_1 100", "ses_2 100");
      store.sql("DELETE FROM session WHERE id = 'ses_1'");
      assertThat(inputs(store)).containsExactly("ses_2 200");
    }
  }

  @Test
  void version2sTotalsAddWhatNoMessageHasAndNothingThatAForkCopied() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session_v2")) {
      store.sql("ALTER TABLE session_v2 ADD tokens_input");
      store.sql("ALTER TABLE session_v2 ADD fork_session_id");
      store.sql("UPDATE session_v2 SET tokens_input = 130");
      String kept = store.api("assistant", tokens(100));
      store.api("compaction", tokens(20));
      store.sql(
          """
          INSERT INTO session_v2 (id, time_created, time_updated, tokens_input, fork_session_id)
          VALUES ('ses_fork', 6, 7, 3, 'ses_1'), ('ses_upgraded', 6, 7, 110, NULL)
          """);
      String copy =
          "INSERT INTO session_message SELECT %s, type, seq, time_created, data FROM"
              + " session_message WHERE %s";
      store.sql(copy.formatted("'msg_f_' || seq, 'ses_fork'", "TRUE"));
      store.sql(copy.formatted("'msg_u', 'ses_upgraded'", "id = ?"), kept);
      store.sql("DELETE FROM session_message WHERE session_id = 'ses_1' AND id <> ?", kept);

      assertThat(inputs(store)).containsExactly("ses_1 130", "ses_fork 3", "ses_upgraded 0");
      store.sql("DELETE FROM session_v2 WHERE id <> 'ses_fork'");
      assertThat(inputs(store)).containsExactly("ses_fork 123");
    }
  }

  @Test
  void theLogOfEventsAddsToTheBytesAndADamagedMessageIsAProblem() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.sql("INSERT INTO message VALUES ('msg_1', 'ses_1', 5, '{cut')");
      store.sql("CREATE TABLE event (aggregate_id, data)");
      store.sql("INSERT INTO event VALUES ('ses_1', '日本'), ('ses_2', 'other')");

      UsageReport report = usage(store.control(), UsageReport.By.HARNESS);

      assertThat(report.total().bytes()).hasValue(10);
      assertThat(report.problems()).singleElement().asString().contains("msg_1", "not JSON");
    }
  }

  @Test
  void aServerIsAskedForEveryMessageAndWhatItCannotShowIsAProblem() throws IOException {
    try (FakeOpenCode server = new FakeOpenCode(home)) {
      SessionRef session = server.create("title");
      for (int input = 1; input <= 30; input++) {
        server
            .addMessage(session, "assistant", "ok")
            .withObject("/info")
            .put("cost", 0.5)
            .putObject("tokens")
            .put("input", input);
      }
      server.override =
          request ->
              request.equals("GET /api/session/" + session.id() + "/message")
                  ? Answer.json(500, "{\"name\":\"UnknownError\"}")
                  : null;

      UsageReport report = usage(server.builder().build(), UsageReport.By.CONVERSATION);

      assertThat(inputs(report)).containsExactly(session.id() + " 465");
      assertThat(report.total().cost()).contains(new BigDecimal("15"));
      assertThat(report.problems()).singleElement().asString().contains("behind /api");
    }
  }

  private static String tokens(int input) {
    return "'tokens':{'input':" + input + ",'output':2,'reasoning':3,'cache':{'read':4,'write':5}}";
  }

  private static UsageReport usage(SessionControl control, UsageReport.By by) {
    try (control) {
      return control.usage(SessionQuery.builder().harnesses(HarnessId.OPENCODE).build(), by);
    }
  }

  private static List<String> inputs(StoredMessages store) {
    return inputs(usage(store.control(), UsageReport.By.CONVERSATION));
  }

  private static List<String> inputs(UsageReport report) {
    return report.groups().stream()
        .map(group -> group.key().orElse("") + " " + group.tokens().input().orElse(0))
        .toList();
  }
}
