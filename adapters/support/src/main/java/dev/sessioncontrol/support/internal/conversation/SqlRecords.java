package dev.sessioncontrol.support.internal.conversation;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Reads JSON records out of a database. A short one comes with its row, and a long one is fetched a
 * slice at a time.
 *
 * @param value an expression for a record's JSON, such as the name of a column
 * @param source what follows FROM in a query for one record, as in {@code "part WHERE id = ?"}
 */
public record SqlRecords(String value, String source, RecordKeys keys) {
  private static final int SMALLEST_SLICE = 4 * 1024 * 1024;

  /** Returns the columns that a query must have for {@link #read}. */
  public String columns() {
    return ("octet_length(%s) AS record_size,"
            + " CASE WHEN octet_length(%<s) <= %s THEN CAST(%1$s AS BLOB) END AS record")
        .formatted(value, StoredRecord.SHORT);
  }

  /**
   * Offers a row's record to a page, and returns whether more are wanted. One that is not JSON is
   * passed over.
   *
   * @param key the arguments with which {@code source} finds this row
   */
  public boolean offer(
      Sqlite database,
      SqlRow row,
      List<?> key,
      StoredRecord.Meaning meaning,
      String position,
      TranscriptCollector page) {
    try {
      StoredRecord record = read(database, row, key, page);
      if (record.preview().isMissingNode()) {
        page.passOver(damaged(database, key));
        return true;
      }
      return record.offer(meaning, position);
    } catch (IOException e) {
      throw StoreErrors.unreadable(database.file(), e);
    }
  }

  /** Returns a row's record, for an adapter that must look at it before it is offered. */
  public StoredRecord read(Sqlite database, SqlRow row, List<?> key, TranscriptCollector page)
      throws IOException {
    return new StoredRecord(parser(database, row, key), size(row), keys, page);
  }

  /** Returns how many bytes a row's record has. */
  public static long size(SqlRow row) {
    return row.number("record_size");
  }

  /** Returns the words for a record that is not JSON, which complete "Passed over". */
  public static String damaged(Sqlite database, List<?> key) {
    return "the record "
        + Text.excerpt(key.toString())
        + " of "
        + database.file()
        + ", which is not JSON";
  }

  /** Returns the parser of a row's record, for an adapter that makes one record of several. */
  public StoredRecord.Parser parser(Sqlite database, SqlRow row, List<?> key) {
    return StoredRecord.Parser.of(() -> open(database, row, key), size(row));
  }

  /** Returns the bytes of a row's record. They can be read while the database is open. */
  public InputStream open(Sqlite database, SqlRow row, List<?> key) {
    return size(row) <= StoredRecord.SHORT
        ? new ByteArrayInputStream(row.bytes("record"))
        : slices(database, value, source, key, size(row));
  }

  /**
   * Returns the bytes of any long value. SQLite loads all of it for each slice, so they are as few
   * as the heap allows.
   */
  public static InputStream slices(
      Sqlite database, String value, String source, List<?> key, long size) {
    long length = Math.max(SMALLEST_SLICE, Math.min(size, Runtime.getRuntime().maxMemory()) / 8);
    String sql = "SELECT substr(CAST(%s AS BLOB), %s, %s) AS slice FROM %s";
    return new InputStream() {
      private InputStream slice = nullInputStream();
      private long fetched;

      @Override
      public int read() throws IOException {
        return current().read();
      }

      @Override
      public int read(byte[] target, int offset, int most) throws IOException {
        return current().read(target, offset, most);
      }

      private InputStream current() throws IOException {
        if (slice.available() == 0 && fetched < size) {
          String query = sql.formatted(value, fetched + 1, length, source);
          slice =
              new ByteArrayInputStream(database.query(query, key.toArray()).get(0).bytes("slice"));
          fetched += length;
        }
        return slice;
      }
    };
  }
}
