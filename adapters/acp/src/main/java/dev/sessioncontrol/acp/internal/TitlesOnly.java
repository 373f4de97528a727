package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The contents of one listing, for a search or a count of usage. They load nothing, since that
 * could change every conversation. A search is told so once, and not for each row.
 */
final class TitlesOnly {
  private final HarnessId agent;
  private final AtomicBoolean told = new AtomicBoolean();

  TitlesOnly(HarnessId agent) {
    this.agent = agent;
  }

  StoredContent of(SessionRow row) {
    return new StoredContent() {
      /** What a search passes over is not reported for a hit, so the telling waits for a miss. */
      @Override
      public boolean mayHold(SearchQuery query, Scan scan) {
        boolean isHit = Text.fold(row.title().orElse("")).contains(Text.fold(query.text()));
        return !isHit && !told.getAndSet(true);
      }

      @Override
      public ConversationReader open(Deadline deadline) {
        return (page, pageDeadline) ->
            page.passOver(
                "what was said in every conversation of "
                    + agent
                    + ", as a search reads only their titles");
      }

      @Override
      public void usage(UsageCollector usage, Scan scan) {
        // The protocol has no stored calls to offer.
      }
    };
  }
}
