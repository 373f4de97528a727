package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Writes every event of one transcript in an agent's database, on the live branch or not, as JSON
 * lines. An event whose compressed form is damaged is an empty line.
 */
record TranscriptCopy(Path file, String sessionId) implements PartCollector.Content {

  /** Returns text that changes with the events, unless there are none. */
  Optional<String> stamp(Sqlite database) {
    return totals(database)
        .filter(row -> row.number("events") > 0)
        .map(row -> row.number("events") + " " + row.number("last") + " " + row.number("size"));
  }

  /** Returns the bytes of the events as they are stored, which may be compressed. */
  long size(Sqlite database) {
    return totals(database).map(row -> row.number("size")).orElse(0L);
  }

  private Optional<SqlRow> totals(Sqlite database) {
    String sql =
        "SELECT count(*) AS events, max(seq) AS last, sum(coalesce(octet_length(event_json),"
            + " octet_length(%s))) AS size FROM transcript_events WHERE session_id = ?";
    return database.first(sql.formatted(DatabaseTranscript.packed(database)), sessionId);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    try (Sqlite database = Sqlite.open(file, TableRows.untilInterrupted())) {
      String sql =
          "SELECT seq, %s AS packed, %s FROM transcript_events WHERE session_id = ? ORDER BY seq"
              .formatted(DatabaseTranscript.packed(database), DatabaseTranscript.EVENTS.columns());
      TableRows.forEach(
          visitor -> database.scan(sql, List.of(sessionId), visitor),
          row -> write(database, row, out));
    }
  }

  private void write(Sqlite database, SqlRow row, OutputStream out) throws IOException {
    if (row.has("packed")) {
      out.write(DatabaseTranscript.unpack(row.bytes("packed"), file));
    } else {
      DatabaseTranscript.EVENTS
          .open(database, row, List.of(sessionId, row.number("seq")))
          .transferTo(out);
    }
    out.write('\n');
  }
}
