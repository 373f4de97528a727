package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.host.internal.watch.RowSource;
import dev.sessioncontrol.host.internal.watch.Watches;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each call of the API to the part of core that does it. */
public final class DefaultSessionControl implements SessionControl {
  private final Harnesses harnesses;
  private final Duration timeout;
  private final FanOut fanOut = new FanOut();
  private final Pipeline pipeline;
  private final Backups backups;
  private final OpenConversations conversations;
  private final Searches searches;
  private final UsageCounter usage;
  private final Watches watches;
  private final AtomicBoolean closed = new AtomicBoolean();

  public DefaultSessionControl(
      Iterable<HarnessAdapter> adapters,
      Function<HarnessId, HarnessContext> contexts,
      Backups backups,
      @Nullable Path cacheFolder,
      Duration timeout) {
    this.backups = backups;
    this.harnesses = new Harnesses(adapters, contexts);
    this.timeout = timeout;
    this.watches = new Watches(fanOut.threads(), timeout);
    this.conversations = new OpenConversations(timeout);
    Sweeps sweeps = new Sweeps(harnesses, fanOut, timeout);
    this.searches = new Searches(sweeps, cacheFolder);
    this.usage = new UsageCounter(sweeps);
    this.pipeline = new Pipeline(new Router(harnesses, backups), new StoreLocks(), timeout);
  }

  @Override
  public SessionPage list(SessionQuery query) {
    checkOpen();
    return new MergedListing(harnesses, fanOut).list(query, Deadline.after(timeout));
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref) {
    checkOpen();
    Harness harness = harnesses.require(ref.harness()).harness();
    SessionRef exact = MutationRules.exact(harness, ref);
    return Failures.reading(() -> harness.find(exact, Deadline.after(timeout)));
  }

  @Override
  public TranscriptPage transcript(SessionRef ref, @Nullable String cursor, int limit) {
    Checks.limit(limit, TranscriptPage.MAX_LIMIT);
    return onStored(
        ref,
        Reason.STORE_UNREADABLE,
        (harness, row) -> {
          TranscriptCollector collector =
              new TranscriptCollector(
                  cursor == null ? null : TranscriptCursor.decode(row.ref(), cursor), limit);
          Deadline deadline = Deadline.after(timeout);
          try (ConversationReader reader = harness.openConversation(row, deadline)) {
            reader.read(collector, deadline);
          }
          return collector.toPage(position -> TranscriptCursor.encode(row.ref(), position));
        });
  }

  @Override
  public Stream<SessionEntry> entries(SessionRef ref) {
    return onStored(ref, Reason.STORE_UNREADABLE, conversations::stream);
  }

  @Override
  public SearchPage search(SearchQuery query) {
    checkOpen();
    return searches.search(query);
  }

  @Override
  public UsageReport usage(SessionQuery query, UsageReport.By by) {
    checkOpen();
    return usage.count(query, by);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRef ref) {
    return onStored(
        ref,
        Reason.STORE_UNREADABLE,
        (harness, row) -> harness.resumeCommand(row, Deadline.after(timeout)));
  }

  @Override
  public LiveConnection connect(SessionRef ref) {
    return onStored(
        ref,
        Reason.DOOR_FAILED,
        (harness, row) -> harness.connect(row.ref(), Deadline.after(timeout)));
  }

  @Override
  public LiveConnection start(HarnessId harness, Path cwd) {
    checkOpen();
    return NewConversations.start(harnesses.require(harness), cwd, Deadline.after(timeout));
  }

  @Override
  public SessionWatch watch(SessionQuery query, SessionListener listener) {
    checkOpen();
    Map<HarnessId, RowSource> sources = new LinkedHashMap<>();
    for (Harnesses.Opened opened : harnesses.askedBy(query)) {
      sources.put(opened.id(), new WatchedHarness(opened.harness()));
    }
    return watches.start(sources, query, listener);
  }

  @Override
  public SessionMutationOutcome mutate(SessionVerb verb, SessionMutation mutation) {
    checkOpen();
    SessionMutationOutcome outcome = null;
    try {
      outcome =
          watches.showing(
              () -> pipeline.mutate(verb, mutation, Batch.ofMutations(1), new Ledger()));
      return outcome;
    } finally {
      searches.forget(verb, mutation, Optional.ofNullable(outcome));
    }
  }

  @Override
  public SessionPlan plan(SessionVerb verb, SessionMutation mutation) {
    checkOpen();
    return pipeline.plan(verb, mutation, Batch.ofPlans(1));
  }

  @Override
  public List<BatchResult<SessionPlan>> planAll(SessionVerb verb, List<SessionMutation> mutations) {
    checkOpen();
    return BatchPlanner.plan(pipeline, verb, List.copyOf(mutations));
  }

  @Override
  public List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> mutations, BatchListener listener) {
    checkOpen();
    BatchRun batch =
        new BatchRun(
            pipeline,
            verb,
            List.copyOf(mutations),
            searches.forgetting(verb, listener),
            closed::get);
    return watches.showing(batch::run);
  }

  @Override
  public SessionBackup backup(SessionRef ref) {
    return copying(ref, backups::backUp);
  }

  @Override
  public Optional<SessionBackup> backupIfChanged(SessionRef ref) {
    return copying(ref, backups::backUpIfChanged);
  }

  @Override
  public List<SessionBackup> backups(Consumer<Notice> onUnreadable) {
    checkOpen();
    return backups.shelf().list(onUnreadable);
  }

  @Override
  public Stream<SessionEntry> backupEntries(SessionBackup backup) {
    checkOpen();
    return backups.entries(backup);
  }

  @Override
  public void discard(SessionBackup backup) {
    checkOpen();
    backups.shelf().discard(backup.id());
  }

  @Override
  public List<SessionDoor> doors(HarnessId harness, SessionVerb verb) {
    return harnesses.requireDoors(harness, verb);
  }

  @Override
  public List<SessionVerb> controlledVerbs(HarnessId harness) {
    return Stream.of(SessionVerb.values())
        .filter(verb -> !harnesses.cell(harness, verb).doors().isEmpty())
        .toList();
  }

  @Override
  public List<HarnessInfo> harnesses() {
    checkOpen();
    return new HarnessSurvey(harnesses, fanOut).take(Deadline.after(timeout));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      watches.close();
      conversations.close();
      harnesses.close();
      fanOut.close();
    }
  }

  /** Looks first: some agents create a conversation when asked for one that is not there. */
  private <T> T onStored(SessionRef ref, Reason ofAFault, BiFunction<Harness, SessionRow, T> work) {
    SessionRow row = find(ref).orElseThrow(() -> Failures.notFound(ref));
    return Failures.described(
        ofAFault, () -> work.apply(harnesses.require(ref.harness()).harness(), row));
  }

  private <T> T copying(SessionRef ref, BiFunction<StoreReader, SessionRef, T> work) {
    return onStored(
        ref,
        Reason.STORE_UNREADABLE,
        (harness, row) -> {
          try (StoreReader reader = StoreReader.of(harness, timeout)) {
            return work.apply(reader, row.ref());
          }
        });
  }

  private void checkOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This SessionControl is closed.");
    }
  }
}
