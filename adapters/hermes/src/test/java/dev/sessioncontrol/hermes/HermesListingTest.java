package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HermesListingTest extends OnFakeHermes {
  @Test
  void aChainIsOneRowUnderItsNewestIdAndABranchIsAnother() {
    database.addChainAndBranch().addSubagent("helper", "B");

    assertThat(listed(SessionQuery.builder().limit(1))).containsExactly("branch", "C");
    assertThat(listed(SessionQuery.builder().children(true)))
        .containsExactly("helper", "branch", "C");
    assertThat(control.find(ref("C")))
        .contains(
            SessionRow.builder(ref("C"), Instant.ofEpochSecond(302))
                .createdAt(Instant.ofEpochSecond(100))
                .title("the chain")
                .cwd("/work/project")
                .build());
    assertThat(control.find(ref("A"))).isEqualTo(control.find(ref("C")));
    assertThat(control.find(ref("helper")).flatMap(SessionRow::parent)).contains(ref("C"));
  }

  @Test
  void ofTwoContinuationsTheOpenOneCarriesTheChain() {
    database
        .add("A", 100, "end_reason", "compression")
        .add("open", 200, "parent_session_id", "A")
        .add("stray", 300, "parent_session_id", "A", "ended_at", 310);

    assertThat(listed(SessionQuery.builder())).containsExactly("open");
    assertThat(control.find(ref("stray")).flatMap(SessionRow::parent)).contains(ref("open"));
  }

  @Test
  void anUnmarkedBranchOfAnOlderReleaseIsListed() {
    database
        .add("A", 100, "end_reason", "branched", "ended_at", 150)
        .add("B", 150, "parent_session_id", "A");

    assertThat(listed(SessionQuery.builder())).containsExactly("B", "A");
  }

  @Test
  void anAcpSessionHasTheFolderOfItsConfigAndTheTitleOfItsFirstPrompt() {
    database.add("A", 100, "source", "acp", "model_config", "{\"cwd\":\"/sp ace é\"}");

    SessionRow row = control.find(ref("A")).orElseThrow();
    assertThat(row.cwd()).contains("/sp ace é");
    assertThat(row.title()).contains("prompt of A");
  }

  @Test
  void pagesLoseNoRowAmongEqualTimesAndSeveralProfiles() {
    List.of("c", "a", "b").forEach(id -> database.add(id, 100.0004));
    hermes.profile("work").add("e", 100).add("d", 100).add("newest", 200);

    assertThat(listed(SessionQuery.builder().limit(2)))
        .containsExactly("newest", "a", "b", "c", "d", "e");
  }

  @Test
  void aCycleAndADamagedConfigDoNoHarm() {
    database
        .add("A", 100, "end_reason", "compression", "parent_session_id", "B")
        .add("B", 200, "end_reason", "compression", "parent_session_id", "A")
        .add("C", 300, "model_config", "{not json");

    assertThat(listed(SessionQuery.builder().children(true))).containsExactly("C", "B", "A");
  }

  @Test
  void aDatabaseWithFewerColumnsIsListedAndChanged() {
    database.add("old", 100);
    List.of("archived", "cwd", "model", "ended_at", "end_reason")
        .forEach(column -> database.sql("ALTER TABLE sessions DROP COLUMN " + column));
    List.of("active", "tool_calls")
        .forEach(column -> database.sql("ALTER TABLE messages DROP COLUMN " + column));
    database.sql("PRAGMA journal_mode = DELETE");

    assertThat(listed(SessionQuery.builder())).containsExactly("old");
    assertThat(failure(Reason.TOO_OLD, Effect.NONE, () -> control.archive(ref("old"))))
        .contains("no archive");
    assertThat(control.rename(ref("old"), "new").changed()).isTrue();
    assertThat(control.delete(ref("old")).changed()).isTrue();
  }

  @Test
  void theColumnsOfLaterReleasesAreUsed() {
    database.add("A", 100);
    database.sql("ALTER TABLE sessions ADD COLUMN pinned INTEGER DEFAULT 1");
    database.sql("ALTER TABLE sessions ADD COLUMN last_activity_at REAL DEFAULT 900.5");

    SessionRow row = control.find(ref("A")).orElseThrow();
    assertThat(row.pinned()).contains(true);
    assertThat(row.updatedAt()).isEqualTo(Instant.ofEpochMilli(900_500));
  }

  @Test
  void anotherProgramsDatabaseIsNotAnEmptyStore() {
    database.add("A", 100).sql("DROP TABLE sessions");

    failure(Reason.STORE_UNREADABLE, Effect.NONE, () -> control.find(ref("A")));
  }
}
