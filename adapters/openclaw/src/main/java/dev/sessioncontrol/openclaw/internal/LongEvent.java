package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** The JSON of one event, fetched from the database a slice at a time. */
final class LongEvent extends InputStream {
  private static final int SLICE = 1024 * 1024;
  private static final String SELECT_SLICE =
      "SELECT substr(CAST(event_json AS BLOB), ?, ?) AS slice FROM transcript_events"
          + " WHERE session_id = ? AND seq = ?";

  private final Sqlite database;
  private final String sessionId;
  private final long seq;
  private ByteArrayInputStream slice = new ByteArrayInputStream(new byte[0]);
  private long fetched;

  LongEvent(Sqlite database, String sessionId, long seq) {
    this.database = database;
    this.sessionId = sessionId;
    this.seq = seq;
  }

  @Override
  public int read() {
    return current().read();
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    return current().read(target, offset, length);
  }

  private ByteArrayInputStream current() {
    if (slice.available() == 0) {
      SqlRow row = database.query(SELECT_SLICE, fetched + 1, SLICE, sessionId, seq).get(0);
      byte[] bytes = row.bytes("slice");
      fetched += bytes.length;
      slice = new ByteArrayInputStream(bytes);
    }
    return slice;
  }
}
