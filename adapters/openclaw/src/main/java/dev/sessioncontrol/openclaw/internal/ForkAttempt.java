package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has the gateway copy a conversation's live branch: all of it, or what comes before a prompt. */
final class ForkAttempt extends AbstractAttempt<Installation> {
  private final SessionStore store = home.store();
  private final Gateway gateway = home.gateway();
  private final ForkSource source;
  private final SessionRef ref;
  private final Optional<String> title;
  private @Nullable GatewayHistory history;
  private @Nullable Door door;

  ForkAttempt(Change<Installation> change, ForkSource source) {
    super(change);
    source.requireWholeTurns();
    this.source = source;
    this.ref = source.row().ref();
    this.title = change.mutation().title();
  }

  @Override
  protected Door door() {
    return requireNonNull(door);
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.of(gateway.version(deadline));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    StoredSession session = store.find(ref, deadline).orElseThrow(() -> Refs.gone(ref));
    gateway.hello(deadline).checkCanDo(verb);
    title.ifPresent(label -> checkIsFree(label, deadline));
    history = new GatewayHistory(gateway, session);
    snapshot.add(session.observation().activity(history.activity(deadline)).build());
    door = source.messagesLeftOut() == 0 ? whole() : cut(session, deadline);
    if (!store.childrenOf(session, deadline).isEmpty()) {
      snapshot.notice(Notice.NOT_COPIED, "The conversations that it spawned are not copied.");
    }
  }

  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    requireNonNull(history).stopTurn(deadline);
    return true;
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(fork -> store.find(fork, deadline))
        .ifPresent(fork -> snapshot.add(fork.observation().build()));
  }

  /** A cut fork gets its label in a second step, whose refusal would leave it half made. */
  private void checkIsFree(String label, Deadline deadline) {
    Optional<StoredSession> holder =
        new GatewayStore(gateway).labelled(SessionKeys.agentOf(ref), label, deadline);
    if (holder.isPresent()) {
      throw Checks.badArgument(
          holder.get().ref().id()
              + " has that title, and OpenClaw gives one to only one conversation of an agent."
              + " Choose another.");
    }
  }

  private Door whole() {
    return gateway.door(
        GatewayCall.forkWhole(ref, title),
        payload -> Receipt.ok(SessionKeys.of(payload).orElse(null)));
  }

  private Door cut(StoredSession session, Deadline deadline) {
    String prompt =
        new GatewayTranscript(gateway, session)
            .idOfPromptFromEnd(source.promptsLeftOut(), deadline)
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "OpenClaw cannot cut after message "
                            + source.messagesKept()
                            + ": no message of its history begins there. Fork up to another."));
    Door copying =
        gateway.door(
            GatewayCall.forkBefore(ref, prompt),
            payload ->
                Receipt.ok(
                    SessionKeys.parse(payload.path("sessionKey").asText(), SessionKeys.agentOf(ref))
                        .orElse(null)));
    return title.isEmpty()
        ? copying
        : Door.of(
            copying.ran() + ", then sessions.patch of the label",
            (halfway, limit) -> {
              Receipt copied = copying.open(halfway, limit);
              // An answer that named the source would have that one renamed.
              return copied
                  .created()
                  .filter(fork -> !fork.equals(ref))
                  .map(fork -> label(fork, limit).creating(fork))
                  .orElse(copied);
            });
  }

  private Receipt label(SessionRef fork, Deadline deadline) {
    String sessionId;
    try {
      sessionId = store.find(fork, deadline).orElseThrow(() -> Refs.gone(fork)).sessionId();
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
    SessionMutation rename = SessionMutation.builder(fork).title(title.orElseThrow()).build();
    return gateway.change(
        GatewayCall.change(SessionVerb.RENAME, rename, sessionId),
        payload -> Receipt.ok(),
        deadline);
  }
}
