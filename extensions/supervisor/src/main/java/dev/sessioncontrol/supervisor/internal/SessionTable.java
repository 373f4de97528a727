package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes the table of sessions. */
record SessionTable(Transaction transaction) {
  List<Registered> all() {
    return transaction.query(SessionTable::read, "SELECT * FROM sessions ORDER BY rowid");
  }

  Optional<Registered> find(UUID id) {
    return transaction.query(SessionTable::read, "SELECT * FROM sessions WHERE id = ?", id).stream()
        .findFirst();
  }

  Registered get(UUID id) {
    return find(id).orElseThrow(() -> SupervisorErrors.notFound(id));
  }

  /**
   * Adds a session or updates it, and returns it as it reads back. An update leaves alone what is
   * settled at the start, such as the name, the folders and the pane.
   */
  SupervisedSession save(SupervisedSession session, @Nullable PaneRef pane) {
    transaction.execute(
        """
        INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET last_seen = excluded.last_seen, status = excluded.status,
          delegations = excluded.delegations, pid = excluded.pid, paused_at = excluded.paused_at,
          pause_summary = excluded.pause_summary\
        """,
        session.id(),
        session.name(),
        session.createdAt(),
        session.lastSeen(),
        session.status(),
        session.origin(),
        session.activeDelegations(),
        session.harness().orElse(null),
        session.project().orElse(null),
        session.projectPath().orElse(null),
        session.cwd().orElse(null),
        session.pid().orElse(null),
        session.pausedAt().orElse(null),
        session.pauseSummary().orElse(null),
        pane == null ? null : pane.socket(),
        pane == null ? null : pane.id(),
        pane == null ? null : pane.pid());
    return get(session.id()).session();
  }

  /** Does the same for a session that is there already, or that has no pane. */
  SupervisedSession save(SupervisedSession.Builder session) {
    return save(session.build(), null);
  }

  void remove(UUID id) {
    transaction.execute("DELETE FROM sessions WHERE id = ?", id);
  }

  private static Registered read(ResultSet row) throws SQLException {
    String harness = row.getString("harness");
    String pausedAt = row.getString("paused_at");
    String pane = row.getString("pane_id");
    return new Registered(
        SupervisedSession.builder(
                UUID.fromString(row.getString("id")),
                row.getString("name"),
                Instant.parse(row.getString("created_at")))
            .lastSeen(Instant.parse(row.getString("last_seen")))
            .status(Status.valueOf(row.getString("status")))
            .origin(Origin.valueOf(row.getString("origin")))
            .activeDelegations(row.getInt("delegations"))
            .harness(harness == null ? null : HarnessId.of(harness))
            .project(row.getString("project"))
            .projectPath(row.getString("project_path"))
            .cwd(row.getString("workdir"))
            .pid(row.getObject("pid") == null ? null : row.getLong("pid"))
            .pausedAt(pausedAt == null ? null : Instant.parse(pausedAt))
            .pauseSummary(row.getString("pause_summary"))
            .build(),
        pane == null
            ? null
            : new PaneRef(row.getString("tmux_socket"), pane, row.getLong("pane_pid")));
  }
}
