package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Types {@code /reset}, and reads both places that hold a history: the live session, by {@code
 * /context}, and the store. A process that has run a turn clears only the first.
 */
final class ResetAttempt extends AbstractAttempt<HermesHome> {
  private static final String QUERY = "/context";
  private static final Pattern ANSWER =
      Pattern.compile("(?m)^Conversation(?:( is empty)|: \\d+ messages)");

  private static final String HOLDS_MESSAGES = "messages in the live session";
  private static final String EMPTY = "/context reports no messages in the live session";
  private static final Trace HISTORY = Trace.of("live messages", Trace.Place.ACTIVE, "in state.db");

  private record Stored(
      SessionRow row, Conversation conversation, boolean hasHistory, Activity activity) {}

  ResetAttempt(Change<HermesHome> change) {
    super(change, LiveDoor.of(change));
  }

  /** A host's connection may lead to any Hermes. */
  @Override
  public Optional<String> version(Deadline deadline) {
    return ownAgent().isPresent() ? super.version(deadline) : Optional.empty();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    // Our own connection answers only once its turn is over, so a turn that is open then is
    // another's.
    Optional<String> early = ownAgent().map(agent -> askLiveSession(deadline));
    Stored stored = read(deadline).orElse(null);
    if (stored == null) {
      return;
    }
    if (stored.activity() == Activity.BUSY && change.mutation().whenBusy() != WhenBusy.PROCEED) {
      throw Refs.blockedBy(
          stored.row().ref(),
          Reason.IN_USE,
          "A turn of "
              + change.id()
              + " seems to be running, and its end would bring the history back. Wait for it or"
              + " cancel it. If it has failed, set whenBusy to PROCEED.");
    }
    add(stored, early.orElseGet(() -> askLiveSession(deadline)), true, snapshot);
    Copies.name(change, stored.conversation(), snapshot);
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Stored stored = read(deadline).orElse(null);
    if (stored == null) {
      return;
    }
    // A store that was empty all along shows nothing of this reset.
    boolean storeCounts = before.target().orElseThrow().traces().contains(HISTORY);
    try {
      add(stored, askLiveSession(deadline), storeCounts, snapshot);
    } catch (SessionControlException e) {
      // Only a store that has lost its history has anything to show in place of the live session.
      if (stored.hasHistory() || !storeCounts) {
        throw e;
      }
      add(stored, ResetMarks.unread(e.getMessage()), true, snapshot);
    }
  }

  private Optional<Stored> read(Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      return store
          .target(change.id())
          .map(
              target ->
                  new Stored(
                      store.row(target),
                      target,
                      store.hasLiveMessages(target.newest()),
                      store.activity(target.newest(), this::isOwnAgent)));
    }
  }

  private Optional<AcpAgent> ownAgent() {
    return change.mutation().connection().orElseThrow() instanceof AcpConnection own
        ? Optional.of(own.agent())
        : Optional.empty();
  }

  private boolean isOwnAgent(long pid) {
    return ownAgent().filter(agent -> agent.runsAs(pid)).isPresent();
  }

  /** Returns the mark of the live session. */
  private String askLiveSession(Deadline deadline) {
    Matcher answer = ANSWER.matcher(LiveDoor.of(change).ask(QUERY, deadline));
    if (!answer.find()) {
      return ResetMarks.unread(
          "The connection does not answer " + QUERY + " as Hermes's ACP agent does.");
    }
    return answer.group(1) == null ? HOLDS_MESSAGES : EMPTY;
  }

  /** Adds what the store and the live session show at one moment. */
  private void add(Stored stored, String live, boolean storeCounts, Snapshot.Builder snapshot) {
    Segment newest = stored.conversation().newest();
    boolean isEmpty = live.equals(EMPTY);
    boolean storeShowsEmpty = storeCounts && !stored.hasHistory() && !live.equals(HOLDS_MESSAGES);
    snapshot.source(storeShowsEmpty ? Proof.Source.STORE : Proof.Source.HARNESS);
    snapshot.add(
        observation(Role.TARGET, stored.row())
            .incarnation(newest.incarnation())
            .activity(stored.activity())
            .traces(
                stored.hasHistory() ? List.of(newest.trace(), HISTORY) : List.of(newest.trace()))
            .resetMark(isEmpty && storeShowsEmpty ? "no " + HISTORY : live)
            .pristine(isEmpty)
            .build());
    if (isEmpty || storeShowsEmpty) {
      noteWhatRemains(stored, snapshot);
    }
  }

  private static void noteWhatRemains(Stored stored, Snapshot.Builder snapshot) {
    if (stored.hasHistory()) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "Only the live session is cleared. The history is still in state.db, and comes back on"
              + " reload. To clear that too, reset over a new connection before any prompt.");
    }
    if (stored.activity() == Activity.BUSY) {
      snapshot.notice(
          Notice.IN_USE, "If a turn is still running, its end brings the history back.");
    }
    if (stored.activity() == Activity.UNKNOWN) {
      snapshot.notice(
          Notice.USE_UNKNOWN,
          "If another Hermes has this conversation open, its model still gets the history.");
    }
    if (stored.conversation().segments().size() > 1) {
      snapshot.notice(
          Notice.COPY_REMAINS, "The messages from before the last compression stay in state.db.");
    }
  }
}
