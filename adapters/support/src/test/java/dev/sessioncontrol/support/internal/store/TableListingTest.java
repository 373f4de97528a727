package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.fixtures.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableListingTest {
  private static final int COUNT = 1_500;
  private static final SessionQuery QUERY = SessionQuery.builder().limit(100).build();

  @TempDir Path folder;
  private final TableListing listing = new TableListing();
  private int keysMade;

  @BeforeEach
  void fillTable() throws Exception {
    Sql.run(
        folder.resolve("db"),
        """
        CREATE TABLE sessions AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n)
        SELECT printf('%04d', i) AS id, nullif(214 - i / 7, 0) AS used FROM n LIMIT 1500
        """);
  }

  @Test
  void pagingBesideAWatchGoesThroughTheTableOnce() {
    List<SessionRow> all = new ArrayList<>();
    for (List<SessionRow> rows = page(null).sessions();
        all.addAll(rows);
        rows = page(SortKey.of(all.get(all.size() - 1))).sessions()) {
      int before = keysMade;
      assertThat(page(null).sessions()).isEqualTo(all.subList(0, QUERY.limit()));
      keysMade = before;
    }

    assertThat(all).extracting(row -> row.ref().id()).hasSize(COUNT).isSorted();
    // One for the snapshot and one for the row, and a few more for the rows that end a page.
    assertThat(keysMade).isLessThan(COUNT * 5 / 2);
  }

  @Test
  void aRowWithNoIdIsAProblemBesideTheOthers() throws Exception {
    Sql.run(folder.resolve("db"), "UPDATE sessions SET id = NULL WHERE id = '0003'");

    SessionPage page = page(null);

    assertThat(page.sessions()).hasSize(QUERY.limit());
    assertThat(page.problems()).singleElement().asString().contains("has no id");
  }

  private SessionPage page(SortKey after) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    PageCollector page = new PageCollector(HarnessId.GOOSE, QUERY, after);
    try (Sqlite database = Sqlite.open(folder.resolve("db"), deadline)) {
      listing.fill(
          new PageRequest(QUERY, after, page, deadline),
          new TableListing.Table(
              database,
              "SELECT id, used FROM sessions WHERE 1",
              "used",
              id -> {
                keysMade++;
                return SessionRef.of(HarnessId.GOOSE, id);
              }),
          row ->
              page.offer(
                  SessionRow.builder(
                          SessionRef.of(HarnessId.GOOSE, row.requireText("id")),
                          Instant.ofEpochMilli(row.number("used")))
                      .build()));
    }
    return page.toPage();
  }
}
