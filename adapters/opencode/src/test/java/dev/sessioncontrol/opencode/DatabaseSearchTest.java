package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.testkit.PlainSearch;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A search looks in every table from which an entry gets its text. */
class DatabaseSearchTest {
  @TempDir private Path home;

  @Test
  void bothEnginesOfVersion1AreSearched() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.classic(
          "msg_1",
          "'role':'user'",
          text("\\u0066laky \\u6570"),
          "{'type':'subtask','prompt':'review'}");
      store.classic(
          "msg_2",
          "'role':'assistant'",
          "{'type':'tool','state':{'status':'error','input':{'path':'a\\u002etxt'},"
              + "'metadata':{'output':'half'},'error':'cut'}}",
          "{'state':{'status':'completed','output':'reordered'},'type':'tool'}");
      store.api("user", "'text':'second engine'");

      assertHits(store, "FLAKY 数\nreview", "a.txt", "half\ncut", "reordered", "d engine");
    }
  }

  @Test
  void version2IsSearchedInItsMessagesAndInItsRowsOfParts() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session_v2")) {
      store.api("user", "'text':'You are a subagent spawned by another session.\\nt\\u0061sk'");
      store.api(
          "assistant",
          "'content':[]",
          text("apart"),
          "{'type':'tool','state':{'status':'completed','structured':{'lines':12}}}");

      assertHits(store, "task", "apart", "{\"lines\":12}");
    }
  }

  @Test
  void aDamagedMessageOrPartIsAProblem() throws SQLException {
    try (StoredMessages store = new StoredMessages(home, "session");
        SessionControl control = store.control()) {
      for (String table : List.of("message", "part")) {
        store.sql("DELETE FROM message");
        store.classic("msg_in_" + table, "'role':'user'", text("hello"));
        store.sql("UPDATE " + table + " SET data = substr(data, 1, 9)");

        assertThat(control.search(SearchQuery.builder("absent").build()).problems())
            .singleElement()
            .asString()
            .contains("not JSON");
      }
    }
  }

  private static void assertHits(StoredMessages store, String... phrases) {
    try (SessionControl control = store.control()) {
      PlainSearch plain = PlainSearch.of(control, HarnessId.OPENCODE);
      for (String phrase : phrases) {
        plain.assertFinds(control, phrase);
        assertThat(control.search(SearchQuery.builder(phrase).tools(true).build()).hits())
            .as(phrase)
            .hasSize(1);
      }
    }
  }
}
