package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.Sieve;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;

/**
 * The rows of a conversation, for a search or a count of usage. It has no stamp, since Hermes
 * changes messages in place.
 *
 * @param files those of its home
 */
record HermesContent(HermesHome home, Conversation conversation, SessionFiles files)
    implements StoredContent {
  /**
   * A text is joined where {@link InjectedText} takes out recalled memory, and where a {@link
   * Summary} stands in the middle of it.
   */
  private static final StoredText TEXT =
      new StoredText(List.of("<memory-context>", "[PRIOR CONTEXT"));

  @Override
  public ConversationReader open(Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      return new HermesTranscript(home, store.schema().database(), conversation);
    }
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Schema schema = schema(scan);
    Sqlite database = schema.database();
    Sieve sieve = TEXT.sieve(query, scan);
    String rows = "messages WHERE session_id" + Schema.IN_IDS;
    String ids = conversation.idsAsJson();
    String said = query.tools() ? rows : rows + " AND " + HermesMessage.MAY_BE_SPOKEN;
    String calls = schema.message("tool_calls");
    return sieve.mayBeIn(database, "content", said, ids)
        || Sieve.hasDamage(database, Schema.PARTS, said + " AND " + Schema.HAS_PARTS, ids)
        || (query.tools()
            && sieve.mayBeInJson(database, calls, rows + " AND " + calls + " <> ''", ids));
  }

  /** Subagents are listed, and Hermes keeps their tokens out of their parent's rows. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Schema schema = schema(scan);
    String sql =
        "SELECT %s AS bytes FROM messages WHERE session_id %s"
            .formatted(schema.bytesOfMessages(), Schema.IN_IDS);
    schema
        .database()
        .first(sql, conversation.idsAsJson())
        .ifPresent(row -> usage.bytes(row.number("bytes")));
    for (Segment segment : conversation.segments()) {
      new SegmentUsage(schema.database(), segment).offerTo(usage);
      for (Path file : files.of(segment.id())) {
        StoreFiles.stat(file).ifPresent(attributes -> usage.bytes(attributes.size()));
      }
    }
  }

  private Schema schema(Scan scan) {
    return scan.kept(
            DatabaseStore.class, home.store(), () -> new DatabaseStore(home, scan.deadline()))
        .schema();
  }
}
