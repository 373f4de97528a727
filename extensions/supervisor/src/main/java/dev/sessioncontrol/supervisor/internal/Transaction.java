package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.store.SqliteErrors;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs statements in one transaction of the {@link Database}. */
record Transaction(Path file, Connection connection) {
  /** Makes a value of the current row. */
  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  SessionTable sessions() {
    return new SessionTable(this);
  }

  EventTable events() {
    return new EventTable(this);
  }

  LaunchTable launches() {
    return new LaunchTable(this);
  }

  void execute(String sql, @Nullable Object... arguments) {
    query(row -> true, sql, arguments);
  }

  <T> List<T> query(Mapper<T> mapper, String sql, @Nullable Object... arguments) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        Object value = arguments[i];
        // Anything but a number is stored as its text.
        statement.setObject(
            i + 1, value == null || value instanceof Number ? value : value.toString());
      }
      List<T> values = new ArrayList<>();
      if (statement.execute()) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          values.add(mapper.map(rows));
        }
      }
      return values;
    } catch (SQLException | IllegalArgumentException | DateTimeParseException e) {
      throw failure(file, e);
    }
  }

  long number(String sql) {
    return query(row -> row.getLong(1), sql).get(0);
  }

  static SessionControlException failure(Path file, Exception cause) {
    String why =
        cause instanceof SQLException sql
            ? SqliteErrors.why(file, sql)
            : Text.excerpt(String.valueOf(cause.getMessage()));
    return SupervisorErrors.unusable(file, why, cause);
  }
}
