package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.PackedLogs;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a thread backwards. A fork or a revert does not copy the earlier history, so the reading
 * goes on in the rollout that it refers to. A position is a rollout's id and an offset.
 */
final class CodexTranscript implements ConversationReader {
  private final LazyWalk walk;
  private final PackedLogs packed;

  /** The rollouts that have been reached so far, newest first. */
  private final List<OpenRollout> history = new ArrayList<>();

  CodexTranscript(CodexHome home, String thread, Deadline deadline) {
    this(home, thread, PackedLogs.keepingNothing(), deadline);
  }

  /** Takes what the reader of an earlier page has unpacked. */
  CodexTranscript(CodexHome home, String thread, PackedLogs packed, Deadline deadline) {
    this(
        StoredThread.requireRollout(thread, home, deadline).current().orElseThrow(),
        null,
        new LazyWalk(home),
        packed);
  }

  /** Starts in a rollout where a later one left it, or else at its end. */
  CodexTranscript(Rollout newest, RolloutHead.@Nullable Base cut, LazyWalk walk) {
    this(newest, cut, walk, PackedLogs.keepingNothing());
  }

  private CodexTranscript(
      Rollout newest, RolloutHead.@Nullable Base cut, LazyWalk walk, PackedLogs packed) {
    this.walk = walk;
    this.packed = packed;
    history.add(new OpenRollout(newest, cut, packed));
  }

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    Optional<String> wanted = page.position();
    for (int i = 0; i < history.size() || reachEarlier(deadline); i++) {
      OpenRollout part = history.get(i);
      String prefix = part.prefix();
      if (wanted.orElse(prefix).startsWith(prefix)) {
        if (!part.read(wanted.map(place -> place.substring(prefix.length())), page, deadline)) {
          return;
        }
        wanted = Optional.empty();
      }
    }
    if (wanted.isPresent()) {
      throw TranscriptCollector.stalePosition();
    }
    RolloutHead.Base lost = oldest().head.historyBase();
    if (lost != null) {
      String where = "in the rollout " + Text.quoted(lost.historyId()) + ", which is gone";
      if (page.position().isEmpty() && page.entries().isEmpty()) {
        throw StoreErrors.unreadable(oldest().rollout.path(), "its messages are " + where, null);
      }
      page.passOver("the earlier messages, " + where);
    }
  }

  /** Shows a search the thread's records, newest first, and returns the one at which it ends. */
  Optional<RolloutRecord> findNewest(OpenRollout.Search search, Deadline deadline) {
    for (int i = 0; i < history.size() || reachEarlier(deadline); i++) {
      Optional<RolloutRecord> found = history.get(i).findNewest(search, deadline);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Adds the rollout that the oldest refers to, and returns whether there is one. */
  private boolean reachEarlier(Deadline deadline) {
    RolloutHead.Base base = oldest().head.historyBase();
    if (base == null) {
      return false;
    }
    if (history.stream().anyMatch(part -> part.prefix().equals(base.historyId() + ":"))) {
      throw StoreErrors.unreadable(
          oldest().rollout.path(), "its history leads round in a circle", null);
    }
    Optional<Rollout> earlier = walk.get(deadline).history(base.historyId());
    earlier.ifPresent(rollout -> history.add(new OpenRollout(rollout, base, packed)));
    return earlier.isPresent();
  }

  private OpenRollout oldest() {
    return history.get(history.size() - 1);
  }

  @Override
  public void close() {
    history.forEach(OpenRollout::close);
  }
}
