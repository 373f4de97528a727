package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes the table of events, which keeps only the latest. */
record EventTable(Transaction transaction) {
  private static final int KEPT = 1024;

  HookEvent append(UUID session, HookType type, Instant at, String payload) {
    transaction.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", session, type, at, payload);
    long sequence = transaction.number("SELECT last_insert_rowid()");
    transaction.execute("DELETE FROM events WHERE sequence <= ?", sequence - KEPT);
    return HookEvent.of(sequence, session, type, at, payload);
  }

  List<HookEvent> after(long cursor, @Nullable UUID session) {
    Checks.require(
        cursor >= 0, "cursor must be 0 or an event's sequence number, but is " + cursor + ".");
    return transaction.query(
        row ->
            HookEvent.of(
                row.getLong("sequence"),
                UUID.fromString(row.getString("session")),
                HookType.valueOf(row.getString("type")),
                Instant.parse(row.getString("at")),
                row.getString("payload")),
        "SELECT * FROM events WHERE sequence > ? AND session = coalesce(?, session) ORDER BY"
            + " sequence",
        cursor,
        session);
  }
}
