package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The skeleton of a harness. It finds the home for each call, and holds the rules that go with one:
 * no home has no conversations, a resume command carries its home, a probe reports a later
 * generation of the store, and closing ends every process.
 *
 * @param <H> what the adapter needs to know of a home
 */
public abstract class AbstractHarness<H extends Home> implements Harness, WatchedStore.Owner {
  protected final HarnessContext context;
  protected final HarnessProgram program;
  private final String homeVariable;
  private final List<WarmPool<?, ?>> pools = new ArrayList<>();

  /** Takes the program, and the variable to name to a user whose home is not known. */
  protected AbstractHarness(HarnessProgram program, String homeVariable) {
    this.context = program.context;
    this.program = program;
    this.homeVariable = homeVariable;
  }

  /** Applies the harness's own rules for where its home is. */
  protected abstract Optional<H> locate(StoreAddress address);

  protected abstract Optional<SessionRow> findIn(H home, SessionRef ref, Deadline deadline);

  protected abstract void listIn(H home, PageRequest request);

  /** Binds the change's door to its home. Nothing, or {@code UNSUPPORTED}, declines that door. */
  protected abstract Optional<Attempt> attempt(Change<H> change, Deadline deadline);

  /** Does the same for a fork of one of the harness's own conversations. */
  protected Optional<Attempt> fork(Change<H> change, ForkSource source, Deadline deadline) {
    return Optional.empty();
  }

  /** Does the same for a fork of another harness's conversation, into the mutation's folder. */
  protected Optional<Attempt> handOver(Change<H> change, ForkSource source, Deadline deadline) {
    throw SessionControlException.of(
        Reason.NO_DOOR,
        context.harness()
            + " has no door for another harness's conversation. Export that, and give the agent the"
            + " file.");
  }

  /** Does the same for a restore. */
  protected Optional<Attempt> restore(Change<H> change, BackupContents backup, Deadline deadline) {
    return Optional.empty();
  }

  /** Does as {@link #parts}. By default a backup has only the row and the entries. */
  protected void partsIn(H home, SessionRow row, PartCollector parts, Deadline deadline) {}

  /** Does as {@link #openConversation}. By default the harness keeps no transcript. */
  protected ConversationReader conversationIn(H home, SessionRow row, Deadline deadline) {
    return (page, pageDeadline) -> Harness.super.transcript(row, page, pageDeadline);
  }

  /** Returns the content of a row that {@link #listIn} offered without one. It must do no I/O. */
  protected StoredContent contentIn(H home, SessionRow row) {
    return deadline -> openConversation(row, deadline);
  }

  /** Returns the resume command, all but its variables; null if the harness has none. */
  protected ResumeCommand.@Nullable Builder resumeIn(H home, SessionRow row, Deadline deadline) {
    return null;
  }

  /** Does as {@link #start}. By default the harness has no agent to talk to. */
  protected Optional<LiveConnection> startIn(H home, Path cwd, Deadline deadline) {
    return Optional.empty();
  }

  /** Adds which doors are closed; a failure closes all. By default every door needs the program. */
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeProgram(info, deadline);
    program.usable(deadline);
  }

  /**
   * Does as the default for a harness whose restore only puts files back, and so needs no program.
   */
  protected final void probeAllButRestore(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, () -> program.usable(deadline), deadline);
  }

  /** Does the same with another check of the program, which throws what closes the doors. */
  protected final void probeAllButRestore(
      HarnessInfo.Builder info, Runnable check, Deadline deadline) {
    try {
      probeProgram(info, deadline);
      check.run();
    } catch (SessionControlException e) {
      EnumSet.complementOf(EnumSet.of(SessionVerb.RESTORE))
          .forEach(verb -> info.closed(verb, e.getMessage()));
    }
  }

  /** Returns the verbs whose only door is a server that we start, which a caller may forbid. */
  protected Set<SessionVerb> verbsOfPrivateServer() {
    return Set.of();
  }

  /** Adds the program and its version, or throws what keeps them from being known. */
  protected final void probeProgram(HarnessInfo.Builder info, Deadline deadline) {
    info.program(program.locate().path().toString());
    program.version(deadline).map(Version::toString).ifPresent(info::version);
  }

  /** Does the same where no door runs the program, so that a missing or broken one closes none. */
  protected final void probeOptionalProgram(HarnessInfo.Builder info, Deadline deadline) {
    try {
      probeProgram(info, deadline);
    } catch (SessionControlException e) {
      Log.debug(e.getMessage(), e);
    }
  }

  /** Closes each verb for which a check throws, with that failure's message. */
  protected static void probeVerbs(HarnessInfo.Builder info, Consumer<SessionVerb> check) {
    for (SessionVerb verb : SessionVerb.values()) {
      try {
        check.accept(verb);
      } catch (SessionControlException e) {
        info.closed(verb, e.getMessage());
      }
    }
  }

  /** Returns a pool of warm helper processes that is closed with this harness. */
  protected final <K, W extends WarmPool.Helper> WarmPool<K, W> newPool() {
    WarmPool<K, W> pool = new WarmPool<>();
    pools.add(pool);
    return pool;
  }

  /** Returns the home that a conversation is read from. */
  protected final H homeOf(SessionRef ref) {
    return require(StoreAddress.of(context, ref.profile()));
  }

  @Override
  public final Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return locate(StoreAddress.of(context, ref.profile()))
        .flatMap(home -> findIn(home, ref, deadline));
  }

  @Override
  public final SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    return fill(query, after, deadline).toPage();
  }

  @Override
  public final List<SessionProblem> listContents(
      SessionQuery query,
      @Nullable SortKey after,
      BiConsumer<SessionRow, StoredContent> each,
      Deadline deadline) {
    PageCollector filled = fill(query, after, deadline);
    SessionPage page = filled.toPage();
    Map<Optional<String>, H> homes = new HashMap<>();
    for (SessionRow row : page.sessions()) {
      SessionRef ref = row.ref();
      each.accept(
          row,
          filled
              .contentOf(ref)
              .orElseGet(
                  () ->
                      contentIn(
                          homes.computeIfAbsent(ref.profile(), profile -> homeOf(ref)), row)));
    }
    return page.problems();
  }

  @Override
  public final WatchedStore watchedStore() {
    return locate(StoreAddress.of(context, Optional.empty()))
        .map(Home::watched)
        .orElseGet(WatchedStore::polled);
  }

  @Override
  public final Optional<Path> storeOf(SessionRef ref) {
    return locate(StoreAddress.of(context, ref.profile())).flatMap(home -> home.storeOf(ref));
  }

  private PageCollector fill(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(context.harness(), query, after);
    locate(StoreAddress.of(context, Optional.empty()))
        .ifPresent(home -> listIn(home, new PageRequest(query, after, page, deadline)));
    return page;
  }

  @Override
  public final Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return attempt(change(verb, door, mutation, batch), deadline);
  }

  @Override
  public final Optional<Attempt> prepareFork(
      ForkSource source,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    Change<H> change = change(SessionVerb.FORK, door, mutation, batch);
    return mutation.session().isPresent()
        ? fork(change, source, deadline)
        : handOver(change, source, deadline);
  }

  @Override
  public final Optional<Attempt> prepareRestore(
      BackupContents backup,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return restore(change(SessionVerb.RESTORE, door, mutation, batch), backup, deadline);
  }

  @Override
  public final void parts(SessionRow row, PartCollector parts, Deadline deadline) {
    H home = homeOf(row.ref());
    home.checkGeneration(deadline);
    partsIn(home, row, parts, deadline);
  }

  private Change<H> change(
      SessionVerb verb, SessionDoor door, SessionMutation mutation, Batch batch) {
    checkMayServe(verb);
    return new Change<>(
        verb, door, mutation, batch, require(StoreAddress.of(context, mutation)), program);
  }

  @Override
  public final void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    try (ConversationReader reader = openConversation(row, deadline)) {
      reader.read(page, deadline);
    }
  }

  @Override
  public final ConversationReader openConversation(SessionRow row, Deadline deadline) {
    return conversationIn(homeOf(row.ref()), row, deadline);
  }

  @Override
  public final ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    H home = homeOf(row.ref());
    ResumeCommand.Builder command = resumeIn(home, row, deadline);
    return command == null
        ? Harness.super.resumeCommand(row, deadline)
        : command.environment(home.resumeVariables()).build();
  }

  @Override
  public final Optional<LiveConnection> start(Path cwd, Deadline deadline) {
    H home = require(StoreAddress.of(context, Optional.empty()));
    home.checkGeneration(deadline);
    return startIn(home, cwd, deadline);
  }

  @Override
  public final void probe(HarnessInfo.Builder info, Deadline deadline) {
    Optional<H> home = locate(StoreAddress.of(context, Optional.empty()));
    home.map(Home::location).ifPresent(info::store);
    probeVerbs(info, this::checkMayServe);
    Set<String> obstacles = new LinkedHashSet<>();
    for (Runnable check :
        List.<Runnable>of(
            () -> probeDoors(info, deadline),
            () -> home.ifPresent(found -> found.checkGeneration(deadline)))) {
      try {
        check.run();
      } catch (SessionControlException e) {
        obstacles.add(e.getMessage());
        info.allClosed(String.join(" ", obstacles));
      }
    }
  }

  /** Closes what else the adapter holds. Its processes have ended by then. */
  protected void closeConnections() {}

  /** The helpers go first: one that is in the middle of a change still has a request to answer. */
  @Override
  public final void close() {
    pools.forEach(WarmPool::close);
    program.close();
    closeConnections();
  }

  /** Returns the failure of a call that needs a home, for an address that leads to none. */
  protected SessionControlException noHome(StoreAddress address) {
    return address.unknown(homeVariable);
  }

  private void checkMayServe(SessionVerb verb) {
    if (!context.privateServers() && verbsOfPrivateServer().contains(verb)) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "This needs a server of "
              + context.harness()
              + "'s, and private servers are turned off.");
    }
  }

  private H require(StoreAddress address) {
    return locate(address).orElseThrow(() -> noHome(address));
  }
}
