package dev.sessioncontrol.support.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Writes the rows of a table as lines of JSON, with whatever columns the table has. A NULL is left
 * out, and a long text is fetched a slice at a time.
 */
public final class TableRows {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();
  private static final String KEY = "row key";
  private static final String SIZE = "size of ";

  private final Sqlite database;
  private final String table;
  private final List<String> names;

  public TableRows(Sqlite database, String table) {
    this.database = database;
    this.table = table;
    this.names = database.columns(table).stream().sorted().toList();
  }

  /**
   * Returns the deadline for writing a part. That takes as long as the conversation is large, so
   * only an interrupt ends it.
   */
  public static Deadline untilInterrupted() {
    return Deadline.after(Duration.ofDays(365));
  }

  /** Returns the columns that a query must have for {@link #write}. */
  public String columns() {
    String each = "iif(octet_length(%s) > %s, NULL, %1$s) AS %1$s, octet_length(%1$s) AS %s";
    return names.stream()
        .map(name -> each.formatted(quoted(name), StoredRecord.SHORT, quoted(SIZE + name)))
        .collect(joining(", ", "%s.rowid AS %s, ".formatted(table, quoted(KEY)), ""));
  }

  /** Returns how many bytes a row's values have. Its line is longer. */
  public long size(SqlRow row) {
    return names.stream().mapToLong(name -> row.number(SIZE + name)).sum();
  }

  /** Writes the rows that meet a condition. A table that is not there has none. */
  public void writeAll(String condition, List<?> arguments, OutputStream out) throws IOException {
    if (!names.isEmpty()) {
      String sql = "SELECT %s FROM %s WHERE %s".formatted(columns(), table, condition);
      forEach(visitor -> database.scan(sql, arguments, visitor), row -> write(row, out));
    }
  }

  /** Writes one row, and ends its line. */
  public void write(SqlRow row, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      for (String name : names) {
        long size = row.number(SIZE + name);
        if (row.has(name)) {
          json.writeObjectField(name, row.values().get(name));
        } else if (size > 0) {
          InputStream text =
              SqlRecords.slices(
                  database,
                  quoted(name),
                  table + " WHERE rowid = ?",
                  List.of(row.number(KEY)),
                  size);
          json.writeFieldName(name);
          json.writeString(new InputStreamReader(text, UTF_8), -1);
        }
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  /** Writes something of a row. */
  public interface RowWriter {
    void write(SqlRow row) throws IOException;
  }

  /** Hands every row of a scan to a writer, whose failure ends the scan. */
  public static void forEach(Consumer<Predicate<SqlRow>> scan, RowWriter writer)
      throws IOException {
    try {
      scan.accept(
          row -> {
            try {
              writer.write(row);
              return true;
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
