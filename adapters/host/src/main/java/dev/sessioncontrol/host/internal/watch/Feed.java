package dev.sessioncontrol.host.internal.watch;

import static dev.sessioncontrol.host.internal.watch.Schedule.NEVER;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.NarrowQueries;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one harness's first page of one query up to date, for all the watches that follow it. A
 * listing is the truth, but may take seconds. So beside it, what events name is looked up at once.
 * There is at most one of each under way, so a harness that is stuck holds no more threads.
 *
 * <p>Lives on the {@link Poller}'s thread.
 */
final class Feed {
  private final HarnessId harness;
  private final SessionQuery query;
  private final RowSource source;
  private final Poller poller;
  private final long origin = System.nanoTime();
  private final Schedule schedule = new Schedule();
  private final Backlog backlog;
  private final FirstPage page;
  private final Set<Watch> watches = new HashSet<>();

  /** Those that wait for a listing to begin, since a watch starts with the rows as they are. */
  private final Set<Watch> newcomers = new HashSet<>();

  /** Those for which the listing under way is the first. */
  private final Set<Watch> waiting = new HashSet<>();

  private StoreEvents events;

  /** Goes on listening until its successor does. */
  private @Nullable StoreEvents outgoing;

  private long listeningSince;
  private long lastListingStartedAt = -1;
  private boolean isOverdue;
  private @Nullable Future<?> listing;
  private @Nullable Future<?> lookUp;
  private @Nullable Future<?> timer;

  Feed(HarnessId harness, SessionQuery query, RowSource source, Poller poller, FileEvents files) {
    this.harness = harness;
    this.query = query;
    this.source = source;
    this.poller = poller;
    this.backlog = new Backlog(() -> poller.run(this::advance), () -> poller.run(this::committed));
    this.page = new FirstPage(query.limit());
    this.events = new StoreEvents(files, backlog, FileEvents.foldersForAStore());
  }

  void add(Watch watch) {
    watches.add(watch);
    newcomers.add(watch);
    if (isOverdue) {
      watch.update(harness, page.toPage());
    }
    advance();
  }

  /** Returns whether it was the last watch, so that the feed has ended. */
  boolean remove(Watch watch) {
    List.of(watches, newcomers, waiting).forEach(set -> set.remove(watch));
    advance();
    if (watches.isEmpty()) {
      cancel(listing);
      cancel(lookUp);
      closeOutgoing();
      events.close();
    }
    return watches.isEmpty();
  }

  /** Lists soon, unless events would tell of a change anyway. */
  void suspectChange() {
    if (events.coverage() != Coverage.ALL) {
      backlog.anywhere();
    }
  }

  /** Starts what is due, and sets the timer for what is next. */
  void advance() {
    if (timer != null) {
      timer.cancel(false);
    }
    long interval = watches.stream().mapToLong(Watch::interval).min().orElse(NEVER);
    if (interval == NEVER) {
      return;
    }
    long now = now();
    if (now >= schedule.nextEcho()) {
      schedule.echoed();
      backlog.expectCommit();
    }
    if (now >= overdueAt()) {
      isOverdue = true;
      page.fail(failure(Reason.TIMED_OUT, "Timed out while reading " + harness + "."));
      watches.forEach(watch -> watch.update(harness, page.toPage()));
    }
    if (now >= listingAt(interval)) {
      startListing(now, interval);
    }
    if (now >= lookUpAt()) {
      startLookUp(now);
    }
    long next =
        Math.min(
            Math.min(schedule.nextEcho(), overdueAt()), Math.min(listingAt(interval), lookUpAt()));
    timer = next == NEVER ? null : poller.runIn(next - now, this::advance);
  }

  private long listingAt(long interval) {
    if (listing != null) {
      return NEVER;
    }
    if (!newcomers.isEmpty()) {
      return 0;
    }
    long poll = schedule.nextPoll(interval, coverage());
    return backlog.needsListing() ? Math.min(poll, schedule.soonestListing()) : poll;
  }

  /**
   * No event tells that a lock has been let go, that a working folder has gone, or what a look-up
   * could not see.
   */
  private Coverage coverage() {
    Coverage heard = events.coverage();
    if (heard == Coverage.NONE
        || page.problems().stream().anyMatch(problem -> problem.failure().isPresent())) {
      return Coverage.NONE;
    }
    return backlog.isInDoubt() || !page.problems().isEmpty() || query.missingCwd()
        ? Coverage.MOST
        : heard;
  }

  private long overdueAt() {
    return listing == null || isOverdue
        ? NEVER
        : schedule.listings.startedAt() + poller.timeout().toNanos();
  }

  private long lookUpAt() {
    return lookUp == null && (backlog.hasMentions() || mustGuess())
        ? schedule.soonestLookUp()
        : NEVER;
  }

  /** A store whose events name conversations has no index that gives its newest rows cheaply. */
  private boolean mustGuess() {
    return backlog.hasCommit()
        && schedule.isListingSlow()
        && NarrowQueries.isNarrow(query)
        && !events.store().namesConversations();
  }

  /** Listening anew finds a home that was moved, and folders that no event told of. */
  private void startListing(long now, long interval) {
    boolean listenAnew =
        backlog.takeForListing() || now - listeningSince >= schedule.safetyGap(interval);
    if (listenAnew) {
      outgoing = events;
      events = events.successor();
      listeningSince = now;
    }
    StoreEvents fresh = listenAnew ? events : null;
    page.expectListing();
    waiting.addAll(newcomers);
    newcomers.clear();
    schedule.listings.started(now);
    listing =
        poller.read(
            () -> {
              if (fresh != null) {
                fresh.listenTo(source.store());
              }
              return source.list(query, poller.deadline());
            },
            this::listed);
  }

  private void listed(Future<SessionPage> done) {
    listing = null;
    isOverdue = false;
    closeOutgoing();
    try {
      if (!page.replace(done.get())) {
        backlog.anywhere();
      }
      schedule.listings.ended(now());
      lastListingStartedAt = schedule.listings.startedAt();
    } catch (ExecutionException | InterruptedException e) {
      page.fail(failure(requireNonNullElse(e.getCause(), e)));
      schedule.listings.failed();
    }
    waiting.clear();
    publish();
  }

  private void startLookUp(long now) {
    LookUp reading = new LookUp(harness, query, source, poller.deadline());
    List<SessionRow> shown = mustGuess() ? page.rows() : null;
    Set<Mention> mentions = backlog.takeForLookUp();
    WatchedStore store = events.store();
    schedule.lookUps.started(now);
    lookUp =
        poller.read(
            () -> shown == null ? reading.ofMentioned(mentions, store) : reading.ofLikely(shown),
            this::lookedUp);
  }

  private void lookedUp(Future<LookUp> done) {
    lookUp = null;
    long startedAt = schedule.lookUps.startedAt();
    schedule.lookUps.ended(now());
    try {
      LookUp found = done.get();
      boolean outlastsListing = listing != null && startedAt >= schedule.listings.startedAt();
      // A listing that began later has seen the same, or something newer.
      if (startedAt >= lastListingStartedAt
          && !(page.amend(found.rows(), outlastsListing) && found.isComplete())) {
        backlog.anywhere();
      }
    } catch (ExecutionException | InterruptedException e) {
      Log.debug("Cannot look up what changed in " + harness + ", so it is listed", e);
      backlog.anywhere();
    }
    publish();
  }

  private void publish() {
    SessionPage current = page.toPage();
    watches.stream()
        .filter(watch -> !newcomers.contains(watch) && !waiting.contains(watch))
        .forEach(watch -> watch.update(harness, current));
    advance();
  }

  private void committed() {
    schedule.committed(now());
    advance();
  }

  private void closeOutgoing() {
    if (outgoing != null) {
      outgoing.close();
      outgoing = null;
    }
  }

  private SessionProblem failure(Throwable cause) {
    return cause instanceof SessionControlException error
        ? failure(error.reason(), error.getMessage())
        : failure(Reason.STORE_UNREADABLE, AdapterFaults.describe(cause));
  }

  private SessionProblem failure(Reason reason, String message) {
    return SessionProblem.failed(harness, reason, message);
  }

  private long now() {
    return System.nanoTime() - origin;
  }

  private static void cancel(@Nullable Future<?> work) {
    if (work != null) {
      work.cancel(true);
    }
  }
}
