package dev.sessioncontrol.supervisor.internal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Reads and writes the launches that have not been retired, and the keys of their panes. */
record LaunchTable(Transaction transaction) {
  /**
   * A stored launch.
   *
   * @param attested whether a hook has reported with its token, from its pane
   * @param readerPid the host that is reading its own terminal's output, or 0
   * @param readerStart when that process started, in epoch seconds
   */
  record Launch(
      Registered registered,
      List<String> paneKeys,
      boolean attested,
      long readerPid,
      long readerStart) {
    UUID id() {
      return registered.id();
    }
  }

  void add(UUID session, String tokenHash, String paneKey) {
    transaction.execute(
        "INSERT INTO launches (session, token_hash) VALUES (?, ?)", session, tokenHash);
    addPaneKey(session, paneKey);
  }

  /** Does nothing for a launch that has been retired. */
  void addPaneKey(UUID session, String paneKey) {
    transaction.execute(
        "INSERT INTO pane_keys SELECT ?, session FROM launches WHERE session = ?",
        paneKey,
        session);
  }

  Optional<Launch> withHash(String tokenHash) {
    return find("SELECT * FROM launches WHERE token_hash = ?", tokenHash);
  }

  Optional<Launch> inPane(String paneKey) {
    return find(
        "SELECT * FROM launches JOIN pane_keys USING (session) WHERE pane_key = ?", paneKey);
  }

  void attest(UUID session) {
    transaction.execute("UPDATE launches SET attested = 1 WHERE session = ?", session);
  }

  void setReader(UUID session, long pid, long start) {
    transaction.execute(
        "UPDATE launches SET reader_pid = ?, reader_start = ? WHERE session = ?",
        pid,
        start,
        session);
  }

  void remove(UUID session) {
    transaction.execute("DELETE FROM launches WHERE session = ?", session);
  }

  private Optional<Launch> find(String sql, String key) {
    return transaction.query(this::read, sql, key).stream().findFirst();
  }

  private Launch read(ResultSet row) throws SQLException {
    UUID id = UUID.fromString(row.getString("session"));
    return new Launch(
        transaction.sessions().get(id),
        transaction.query(
            key -> key.getString(1), "SELECT pane_key FROM pane_keys WHERE session = ?", id),
        row.getBoolean("attested"),
        row.getLong("reader_pid"),
        row.getLong("reader_start"));
  }
}
