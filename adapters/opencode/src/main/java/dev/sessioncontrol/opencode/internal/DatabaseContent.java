package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.Sieve;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;

/**
 * What a listed session holds in the database. It has no stamp, since a turn or an undo may leave
 * the session's time alone.
 */
record DatabaseContent(DatabaseStore store, String session) implements StoredContent {
  /** Parts are found by their message, as the reader finds them. */
  private static final String PARTS =
      "%s WHERE message_id IN (SELECT id FROM %s WHERE session_id = ?)";

  /** OpenCode writes a part's type first. One that starts in any other way is looked through. */
  private static final String IS_NO_TOOL = " AND substr(data, 1, 15) IS NOT '{\"type\":\"tool\",'";

  @Override
  public ConversationReader open(Deadline deadline) {
    return store.conversation(session, deadline);
  }

  /**
   * Each text that is searched is in one row, and the readers join them only by line breaks. The
   * first engine's are all in its parts: its messages are looked at for damage alone.
   */
  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Sqlite database = database(scan);
    Sieve sieve = StoredText.PLAIN.sieve(query, scan);
    for (Engine engine : generationOf(database).tables().engines()) {
      MessageTables tables = MessageTables.of(engine);
      if (!tables.areIn(database)) {
        continue;
      }

      String messages = tables.messages() + " WHERE session_id = ?";
      boolean inMessages =
          engine == Engine.CLASSIC
              ? Sieve.hasDamage(database, "data", messages, session)
              : sieve.mayBeInJson(database, "data", messages, session);
      String parts =
          PARTS.formatted(tables.parts(), tables.messages()) + (query.tools() ? "" : IS_NO_TOOL);
      if (inMessages
          || (database.hasTable(tables.parts())
              && sieve.mayBeInJson(database, "data", parts, session))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Sqlite database = database(scan);
    new DatabaseUsage(database, generationOf(database), session).offerTo(usage);
  }

  private Sqlite database(Scan scan) {
    return Sqlite.keptBy(scan, store.store(), () -> store.open(scan.deadline()));
  }

  /** The database is asked, since the scan may have had it opened for another page's rows. */
  private Generation generationOf(Sqlite database) {
    return Generation.of(store.product(), database)
        .orElseThrow(() -> StoreErrors.unreadable(database.file(), "it has just gone", null));
  }
}
