package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.NarrowQueries;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the few rows that a change is likely to concern, at a cost that no store's size sets. */
final class LookUp {
  private static final int NEWEST = 50;

  private final HarnessId harness;
  private final SessionQuery query;
  private final RowSource source;
  private final Deadline deadline;
  private final Map<SessionRef, Optional<SessionRow>> rows = new HashMap<>();
  private boolean isComplete = true;

  LookUp(HarnessId harness, SessionQuery query, RowSource source, Deadline deadline) {
    this.harness = harness;
    this.query = query;
    this.source = source;
    this.deadline = deadline;
  }

  /** Reads the conversations that events have named. */
  LookUp ofMentioned(Collection<Mention> mentions, WatchedStore store) {
    Set<String> ids = new HashSet<>();
    for (Mention mention : mentions) {
      attempt(() -> mention.id().ifPresentOrElse(ids::add, () -> isComplete = false));
    }
    for (String id : ids) {
      attempt(
          () -> {
            SessionRef ref = SessionRef.of(harness, id);
            note(
                ref,
                source.find(ref, deadline).filter(row -> store.isListed().test(ref, deadline)));
          });
    }
    return this;
  }

  /** A database's events name nothing. What is in use is among its newest rows, or on the page. */
  LookUp ofLikely(List<SessionRow> shown) {
    source
        .list(NarrowQueries.widened(query).toBuilder().limit(NEWEST).build(), deadline)
        .sessions()
        .forEach(row -> note(row.ref(), Optional.of(row)));
    for (SessionRow row : shown) {
      if (!rows.containsKey(row.ref())) {
        attempt(() -> note(row.ref(), source.find(row.ref(), deadline)));
      }
    }
    return this;
  }

  /** Returns each conversation that was read, with its row if that matches the query. */
  Map<SessionRef, Optional<SessionRow>> rows() {
    return rows;
  }

  /** Returns false if it takes a listing to tell what has changed, or what cannot be read. */
  boolean isComplete() {
    return isComplete;
  }

  private void note(SessionRef ref, Optional<SessionRow> found) {
    // A harness may answer for an earlier id with the conversation that carries it on.
    rows.put(
        ref,
        found.filter(
            row -> row.ref().equals(ref) && new PageCollector(harness, query, null).offer(row)));
  }

  private void attempt(Runnable reading) {
    deadline.check("reading " + harness);
    try {
      reading.run();
    } catch (SessionControlException e) {
      // A file whose name is no id is no conversation.
      isComplete &= e.reason() == Reason.BAD_ARGUMENT;
    }
  }
}
