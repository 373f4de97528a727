package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.opencode.internal.Engine.Undo;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads a conversation from the database, which it opens for each page. */
record DatabaseTranscript(Function<Deadline, Sqlite> opener, Tables tables, String session)
    implements StoredConversation {
  @Override
  public void look(
      TranscriptCollector page, Deadline deadline, BiConsumer<List<MessageSource>, Undo> reading) {
    try (Sqlite database = opener.apply(deadline)) {
      reading.accept(
          tables.engines().stream()
              .<MessageSource>map(engine -> new DatabaseMessages(database, session, engine))
              .toList(),
          undo(database));
    }
  }

  /** The column also has the diff of the undone files, which is left in the database. */
  private Undo undo(Sqlite database) {
    String table = tables.sessions();
    String query =
        "SELECT %s ->> 'messageID' AS message, %<s ->> 'partID' AS part FROM %s"
            + " WHERE id = ? AND json_valid(%1$s)";
    return database
        .first(query.formatted(database.columnOrNull(table, "revert"), table), session)
        .map(row -> new Undo(row.text("message"), row.text("part")))
        .orElse(new Undo(null, null));
  }
}
