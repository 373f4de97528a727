package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;

/**
 * What a listed session holds. It has no stamp: goose's times are in whole seconds, and it changes
 * messages in place.
 */
record GooseContent(GooseHome home, String session) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return GooseTranscript.open(home.store(), session);
  }

  /** No entry has text from two rows, and the parts of one are joined by line breaks. */
  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return StoredText.PLAIN
        .sieve(query, scan)
        .mayBeInJson(
            store(scan).database(), "content_json", "messages WHERE session_id = ?", session);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    GooseStore store = store(scan);
    for (String member : store.withUnlistedDescendants(session)) {
      new GooseUsage(store.database(), member).offerTo(usage);
    }
  }

  private GooseStore store(Scan scan) {
    Sqlite database =
        Sqlite.keptBy(scan, home.store(), () -> GooseStore.open(home, scan.deadline()).database());
    if (database.isAbsent()) {
      throw StoreErrors.unreadable(home.store(), "no such file", null);
    }
    return new GooseStore(database);
  }
}
