package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Types {@code /reset}, and reads both places that hold a history: the live session, by {@code
 * /context}, and the store. A process that has run a turn clears only the first.
 */
final class ResetAttempt implements Attempt {
  private static final String QUERY = "/context";
  private static final Pattern ANSWER =
      Pattern.compile("(?m)^Conversation(?:( is empty)|: \\d+ messages)");

  private static final String NOT_CLEARED = "messages in the live session";
  private static final String CLEARED_LIVE = "/context reports no messages in the live session";
  private static final String CLEARED_IN_STORE = "no live messages in state.db";
  private static final Trace STORED_HISTORY =
      Trace.of("history", Trace.Place.ACTIVE, "in state.db");

  private enum Live {
    EMPTY,
    HOLDS_MESSAGES,
    UNKNOWN
  }

  private final HermesHome home;
  private final String id;
  private final LiveDoor door;
  private final WhenBusy whenBusy;
  private final HermesVersion installed;

  ResetAttempt(
      HermesHome home, String id, LiveDoor door, WhenBusy whenBusy, HermesVersion installed) {
    this.home = home;
    this.id = id;
    this.door = door;
    this.whenBusy = whenBusy;
    this.installed = installed;
  }

  @Override
  public String lockKey() {
    return home.location();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(home.database());
  }

  /** A host's connection may lead to any Hermes. */
  @Override
  public Optional<String> version(Deadline deadline) {
    return ownAgent().flatMap(agent -> installed.get(deadline)).map(Version::toString);
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    // Our own connection answers only once its turn is over, so a turn that is open then is
    // another's.
    Optional<Live> early = ownAgent().map(agent -> askLiveSession(deadline));
    Stored stored = read(deadline).orElse(null);
    if (stored == null) {
      return Snapshot.builder(Proof.Source.STORE).build();
    }
    if (stored.midTurn() && whenBusy != WhenBusy.PROCEED) {
      throw SessionControlException.builder(
              Reason.IN_USE,
              "A turn of "
                  + id
                  + " seems to be running, and its end would bring the history back. Wait for it or"
                  + " cancel it. If it has failed, set whenBusy to PROCEED.")
          .blockers(List.of(stored.row().ref()))
          .build();
    }
    Snapshot.Builder snapshot =
        early.orElseGet(() -> askLiveSession(deadline)) == Live.EMPTY
            ? cleared(stored, !stored.hasHistory())
            : notCleared(stored);
    Copies.name(home, stored.conversation(), snapshot);
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Stored stored = read(deadline).orElse(null);
    if (stored == null) {
      return Snapshot.builder(Proof.Source.STORE).build();
    }
    boolean storeWasCleared =
        !stored.hasHistory() && before.target().orElseThrow().traces().contains(STORED_HISTORY);
    Live live;
    try {
      live = askLiveSession(deadline);
    } catch (SessionControlException e) {
      if (!storeWasCleared) {
        throw e;
      }
      live = Live.UNKNOWN;
    }
    if (live == Live.UNKNOWN && !storeWasCleared) {
      throw SessionControlException.of(
          Reason.NOT_VERIFIED,
          "The store shows no reset, and the connection does not answer "
              + QUERY
              + " as Hermes's ACP agent does.");
    }
    return (live == Live.HOLDS_MESSAGES ? notCleared(stored) : cleared(stored, storeWasCleared))
        .build();
  }

  private record Stored(
      SessionRow row, Conversation conversation, boolean hasHistory, Activity activity) {
    boolean midTurn() {
      return activity == Activity.BUSY;
    }

    Observation.Builder observe() {
      Segment newest = conversation.newest();
      return Observation.builder(Observation.Role.TARGET, row)
          .incarnation(newest.incarnation())
          .activity(activity)
          .traces(hasHistory ? List.of(newest.trace(), STORED_HISTORY) : List.of(newest.trace()));
    }
  }

  private Optional<Stored> read(Deadline deadline) {
    try (DatabaseStore store = DatabaseStore.open(home, deadline)) {
      Lineage lineage = new Lineage(store);
      return lineage
          .target(id)
          .map(
              target ->
                  new Stored(
                      lineage.row(target),
                      target,
                      store.hasLiveMessages(target.newest()),
                      store.activity(target.newest(), this::isOwnAgent)));
    }
  }

  private Optional<AcpAgent> ownAgent() {
    return door.connection() instanceof AcpConnection own
        ? Optional.of(own.agent())
        : Optional.empty();
  }

  private boolean isOwnAgent(long pid) {
    return ownAgent().filter(agent -> agent.runsAs(pid)).isPresent();
  }

  private Live askLiveSession(Deadline deadline) {
    Matcher answer = ANSWER.matcher(door.ask(QUERY, deadline));
    if (!answer.find()) {
      return Live.UNKNOWN;
    }
    return answer.group(1) == null ? Live.HOLDS_MESSAGES : Live.EMPTY;
  }

  private static Snapshot.Builder notCleared(Stored stored) {
    return Snapshot.builder(Proof.Source.HARNESS)
        .add(stored.observe().resetMark(NOT_CLEARED).build());
  }

  private static Snapshot.Builder cleared(Stored stored, boolean inStore) {
    Snapshot.Builder snapshot =
        Snapshot.builder(inStore ? Proof.Source.STORE : Proof.Source.HARNESS)
            .add(
                stored
                    .observe()
                    .resetMark(inStore ? CLEARED_IN_STORE : CLEARED_LIVE)
                    .pristine(true)
                    .build());
    if (stored.hasHistory()) {
      snapshot.notice(
          Notice.COPY_REMAINS,
          "Only the live session is cleared. The history is still in state.db, and comes back on"
              + " reload. To clear that too, reset over a new connection before any prompt.");
    }
    if (stored.midTurn()) {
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
    return snapshot;
  }
}
