package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.function.Supplier;

/** What a fork and a hand-over share: a new thread that gets its name, and is read back. */
abstract class ThreadCreation extends AbstractAttempt<CodexHome> {
  final Refusals refusals;
  private final Supplier<ThreadNames> freshNames;

  ThreadCreation(Change<CodexHome> change, Supplier<ThreadNames> freshNames) {
    super(change);
    this.freshNames = freshNames;
    this.refusals = new Refusals(verb);
  }

  /** Returns whether Codex is known to leave the first of the source's messages out. */
  abstract boolean isAbridged();

  /** Gives the thread that Codex says it has made the mutation's title, if there is one. */
  final Receipt finish(JsonNode id, Errand codex) {
    String thread = Json.text(id);
    if (thread == null) {
      return Receipt.lost(Reason.DOOR_FAILED, "Codex did not name the new thread.");
    }
    SessionRef created = StoredThread.ref(thread);
    try {
      return change
          .mutation()
          .title()
          .map(title -> refusals.ofReply(codex.name(thread, title)))
          .orElse(Receipt.ok())
          .creating(created);
    } catch (SessionControlException e) {
      return Receipt.lost(e).creating(created);
    }
  }

  /** Returns the words for what {@link #finish} sends. */
  final String thenNames() {
    return change.mutation().title().isPresent() ? ", then thread/name/set" : "";
  }

  @Override
  protected final void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(created -> StoredThread.find(created.id(), home, deadline))
        .ifPresent(thread -> snapshot.add(describeCreated(thread)));
  }

  private Observation describeCreated(StoredThread thread) {
    Observation.Builder seen = describe(thread).abridged(isAbridged());
    if (thread.entry() == null) {
      seen.lacks("its row");
    }
    return seen.build();
  }

  final Observation.Builder describe(StoredThread thread) {
    ThreadIndex.Entry entry = thread.entry();
    ThreadNames names = freshNames.get();
    SessionRow row = thread.row(names, PinnedIds.orUnknown(home::desktopPins));
    // Codex keeps the name of a thread in the older format in its log, or as the title.
    String name = entry == null || entry.name().isEmpty() ? names.of(thread.id()) : entry.name();
    return observation(Observation.Role.TARGET, row).traces(thread.traces()).storedTitle(name);
  }
}
