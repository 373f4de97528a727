package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.function.Supplier;

/** Forks a thread with {@code thread/fork}, whole or at the end of a turn. */
final class ThreadFork extends ThreadCreation {
  private final ForkSource source;
  private final CodexRelease release;
  private final ObjectNode params;

  ThreadFork(
      Change<CodexHome> change,
      ForkSource source,
      CodexRelease release,
      Supplier<ThreadNames> freshNames) {
    super(change, freshNames);
    this.source = source;
    this.release = release;
    // With its turns, the reply would be as long as the thread.
    this.params = Errand.about(change.id()).put("excludeTurns", true);
    if (source.messagesLeftOut() > 0) {
      release.checkCutsForks();
      source.requireWholeTurns();
    }
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    String id = change.id();
    StoredThread thread =
        StoredThread.find(id, home, deadline)
            .filter(found -> found.current().isPresent())
            .orElseThrow(
                () ->
                    SessionControlException.of(Reason.STALE, "The thread has just been removed."));
    if (thread.isArchived()) {
      throw SessionControlException.of(Reason.BLOCKED, Refusals.FORK_OF_ARCHIVED);
    }
    Rollout newest = thread.current().orElseThrow();
    RolloutHead head = RolloutHead.readMeta(newest).orElse(RolloutHead.UNKNOWN);
    release.checkReads(head);
    if (head.historyBase() != null) {
      Lineage.of(newest, new RolloutWalk(home, deadline)).checkWhole(id);
    }
    Turns turns = new Turns(home, id, deadline);
    if (source.messagesLeftOut() > 0) {
      params.put("lastTurnId", turns.lastBefore(source.messagesLeftOut()));
    }
    snapshot.add(describe(thread).activity(activity(turns)).build());
    addNotices(head, snapshot, deadline);
  }

  private void addNotices(RolloutHead head, Snapshot.Builder snapshot, Deadline deadline) {
    String id = change.id();
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      if (!index.spawnedBy(id).isEmpty()) {
        snapshot.notice(Notice.NOT_COPIED, "The agents that it spawned stay with the source.");
      }
    }
    if (Extra.GOAL.isOf(id, home, deadline)) {
      snapshot.notice(Notice.NOT_COPIED, "Its goal stays with the source.");
    }
    if (head.isPaginated()) {
      snapshot.notice(
          Notice.OTHER,
          "The fork refers to the source's history, so Codex deletes the source only after it.");
    }
  }

  /** A thread that is open in another Codex can be forked, unless a turn is still adding to it. */
  private Activity activity(Turns turns) {
    Activity lock = new WriterLocks(home, release.locksItsThreads()).activity(change.id());
    return lock == Activity.BUSY && !turns.isLastUnfinished() ? Activity.IDLE : lock;
  }

  @Override
  protected Door door() {
    Command command = release.appServer(home);
    return Door.of(
        home.environment().narrate(command) + ": thread/fork " + Json.write(params) + thenNames(),
        (halfway, deadline) -> Errand.run(change, command, RpcHandler.NONE, deadline, this::fork));
  }

  private Receipt fork(Errand codex) {
    JsonNode reply = codex.call("thread/fork", params);
    return reply.has("result")
        ? finish(reply.at("/result/thread/id"), codex)
        : refusals.ofReply(reply);
  }

  @Override
  boolean isAbridged() {
    return false;
  }
}
