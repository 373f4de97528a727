package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Homes;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins the orchestrator's store and its two doors. */
public final class OrchestratorHarness implements Harness {
  private static final String ENDED = "This binding has ended.";

  private final HarnessContext context;
  private final Homes<OrchestratorHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final ProgramVersions versions = new ProgramVersions();
  private volatile boolean closed;

  public OrchestratorHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, OrchestratorHome.VARIABLE, OrchestratorHome::locate);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return SessionRef.of(
        ref.harness(), BindingIds.check(ref.id()), OrchestratorHome.profileName(ref.profile()));
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return homes
        .find()
        .map(home -> home.store(OrchestratorHome.profileName(ref.profile())).read(deadline))
        .flatMap(bindings -> bindings.find(ref))
        .map(Binding::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.ORCHESTRATOR, query, after);
    homes.find().ifPresent(home -> list(home, query, page, deadline));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    OrchestratorHome home = homes.of(mutation);
    Request request = Request.of(verb, mutation);

    return Optional.of(
        new OrchestratorAttempt(
            request, mutation.ref(), home, limit -> door(home, limit), this::version));
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    Optional<OrchestratorHome> home = homes.find();
    home.ifPresent(found -> info.store(found.root().toString()));
    info.closedWhenArchived(SessionVerb.NEW, ENDED).closedWhenArchived(SessionVerb.RESET, ENDED);
    try {
      info.program(Entry.locate(context).file().toString());
      version(deadline).ifPresent(info::version);
    } catch (SessionControlException e) {
      if (home.flatMap(found -> daemon(found, deadline)).isEmpty()) {
        info.allClosed(e.getMessage());
      }
    }
    // Fails for a store of a later generation.
    home.ifPresent(found -> found.store(OrchestratorHome.DEFAULT_PROFILE).read(deadline));
  }

  @Override
  public void close() {
    closed = true;
    children.close();
  }

  /** A daemon saves all that it holds in memory, and so would undo a cold write made beside it. */
  private OrchestratorDoor door(OrchestratorHome home, Deadline deadline) {
    Optional<SocketDoor> daemon = daemon(home, deadline);
    if (daemon.isPresent()) {
      return daemon.get();
    }
    DaemonLock.checkNotBeingTaken(home);
    return new ColdDoor(children, Entry.locate(context), home);
  }

  /** The lock's process id means nothing here if the daemon runs in another container. */
  private Optional<SocketDoor> daemon(OrchestratorHome home, Deadline deadline) {
    Optional<Long> pid = DaemonLock.holder(home);
    return Optional.of(new SocketDoor(home, pid, () -> closed))
        .filter(door -> pid.isPresent() || door.isListening(deadline));
  }

  /** A daemon does not tell its version, so the installed package's stands for both doors. */
  private Optional<String> version(Deadline deadline) {
    Entry entry = Entry.locate(context);
    return versions
        .of(
            new Program(entry.file(), entry.file().toString()),
            () -> entry.version(children, deadline))
        .map(Version::toString);
  }

  private static void list(
      OrchestratorHome home, SessionQuery query, PageCollector page, Deadline deadline) {
    List<String> profiles =
        home.profiles().stream()
            .filter(name -> query.profile().map(name::equals).orElse(true))
            .toList();
    StoreErrors.listEach(
        profiles,
        page,
        profile -> {
          Bindings bindings = home.store(profile).read(deadline);
          bindings.all().forEach(binding -> page.offer(binding.row()));
          bindings.damage().forEach(page::problem);
        });
  }
}
