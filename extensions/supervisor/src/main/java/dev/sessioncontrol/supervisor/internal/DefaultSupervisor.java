package dev.sessioncontrol.supervisor.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.HostTerminal;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.Supervisor;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hands each call to the part that does it. Plain reads and edits of the registry are done here.
 */
public final class DefaultSupervisor implements Supervisor {
  private static final long LARGEST_PID = 0xFFFF_FFFFL;
  private static final int LONGEST_SUMMARY = 65_536;
  private static final int SUMMARY_LINES = 50;

  private final Settings settings;
  private final SupervisorFolder folder;
  private final Tmux tmux;
  private final Processes processes;
  private final Duration lobbyGrace;
  private final Database database;
  private final Panes panes;
  private final Typist typist;
  private final Authority authority;
  private final Hooks hooks;
  private final AgentLauncher launcher;
  private final HostTerminals terminals;
  private @Nullable HookListener listener;
  private volatile boolean closed;

  DefaultSupervisor(
      Settings settings, Tmux tmux, Processes processes, Duration settling, Duration lobbyGrace) {
    this.settings = settings;
    this.tmux = tmux;
    this.processes = processes;
    this.lobbyGrace = lobbyGrace;
    folder = new SupervisorFolder(settings.stateFolder());
    database = new Database(folder, settings.timeout());
    panes = new Panes(database, tmux, processes);
    typist = new Typist(panes, tmux, settings.timeout(), settling, new ReentrantLock(true));
    authority = new Authority(folder, database, tmux, processes);
    hooks = new Hooks(database, authority);
    launcher = new AgentLauncher(settings, database, tmux, authority, new Reporters(folder));
    terminals = new HostTerminals(database, authority, new Reporters(folder));
  }

  public static Supervisor of(Settings settings) {
    SupervisorFolder folder = new SupervisorFolder(settings.stateFolder());
    Tmux tmux = new RealTmux(settings, folder, new TmuxClient(settings));
    return new DefaultSupervisor(
        settings, tmux, new Processes(), Duration.ofMillis(500), Lobby.USUAL_GRACE);
  }

  @Override
  public List<SupervisedSession> list() {
    return current(session -> true);
  }

  @Override
  public List<SupervisedSession> list(Path project) {
    Optional<String> wanted = Optional.of(AgentLauncher.real(project).toString());
    return current(session -> session.projectPath().equals(wanted));
  }

  @Override
  public SupervisedSession get(UUID id) {
    return current(session -> session.id().equals(id)).stream()
        .findFirst()
        .orElseThrow(() -> SupervisorErrors.notFound(id));
  }

  @Override
  public SupervisedSession resolve(String idOrName) {
    Optional<UUID> id = Names.id(idOrName);
    if (id.isPresent()) {
      return get(id.get());
    }
    List<SupervisedSession> named = current(session -> session.name().equals(idOrName));
    if (named.size() > 1) {
      throw Checks.badArgument(
          named.size()
              + " sessions are named "
              + Text.quoted(idOrName)
              + ". Use an id: "
              + Text.excerpt(
                  named.stream().map(session -> session.id().toString()).collect(joining(", "))));
    }
    return named.stream().findFirst().orElseThrow(() -> SupervisorErrors.notFound(idOrName));
  }

  @Override
  public SupervisedSession register(Registration registration) {
    checkOpen();
    return launcher.register(registration);
  }

  @Override
  public boolean delete(UUID id) {
    checkOpen();
    Registered entry =
        database.get(
            store -> {
              Registered found = store.sessions().get(id);
              authority.retire(store, id);
              store.sessions().remove(id);
              return found;
            });
    AtomicBoolean killed = new AtomicBoolean();
    Cleanup.attempt("ending a deleted session's pane", () -> killed.set(panes.kill(entry)));
    return killed.get();
  }

  @Override
  public SupervisedSession pause(UUID id, @Nullable String summary) {
    checkOpen();
    if (summary != null && summary.length() > LONGEST_SUMMARY) {
      throw Checks.badArgument("summary may have at most " + LONGEST_SUMMARY + " characters.");
    }
    checkNotStopped(get(id));
    String kept =
        summary == null ? Screen.summary(output(id, SUMMARY_LINES).text()) : Tokens.redact(summary);
    return change(
        id,
        session -> {
          checkNotStopped(session);
          return session.toBuilder()
              .status(Status.PAUSED)
              .pausedAt(Instant.now())
              .pauseSummary(kept);
        });
  }

  @Override
  public SupervisedSession resume(UUID id) {
    checkNotStopped(get(id));
    return change(
        id,
        session -> {
          if (session.status() != Status.PAUSED) {
            throw SupervisorErrors.notActive(id, session.status());
          }
          return session.toBuilder().status(Status.ACTIVE).pausedAt(null).pauseSummary(null);
        });
  }

  @Override
  public PaneOutput command(UUID id, String line) {
    return typist.command(entry(id), line);
  }

  @Override
  public PaneOutput type(UUID id, List<PaneInput> input) {
    return typist.type(entry(id), input);
  }

  @Override
  public PaneOutput output(UUID id, int lines) {
    return panes.output(entry(id), lines);
  }

  @Override
  public SupervisedSession setPid(UUID id, long pid) {
    checkOpen();
    if (pid < 0 || pid > LARGEST_PID) {
      throw Checks.badArgument("pid must be from 0 to " + LARGEST_PID + ", but is " + pid + ".");
    }
    return change(id, session -> session.toBuilder().pid(pid));
  }

  @Override
  public ReapOutcome reap() {
    checkOpen();
    return new Reaper(database, panes, authority).reap();
  }

  @Override
  public DiscoveryOutcome discover() {
    checkOpen();
    return new Discoverer(settings, database, tmux, processes, panes).discover();
  }

  @Override
  public HookEvent ingest(UUID id, HookType type, String payload) {
    checkOpen();
    return hooks.ingest(id, type, payload);
  }

  @Override
  public List<HookEvent> events(long cursor) {
    checkOpen();
    return database.get(store -> store.events().after(cursor, null));
  }

  @Override
  public List<HookEvent> events(UUID id, long cursor) {
    checkOpen();
    return database.get(store -> store.events().after(cursor, store.sessions().get(id).id()));
  }

  @Override
  public synchronized URI listen() {
    checkOpen();
    if (listener == null) {
      // Opens the registry, so that a broken one fails this call and not each report later.
      database.run(store -> {});
      Map<Path, Long> dead = folder.listeners();
      dead.values().removeIf(processes::isAlive);
      dead.keySet().forEach(folder::remove);
      listener = new HookListener(folder, hooks, processes.ownPid(), lobbyGrace).start();
    }
    return listener.address();
  }

  @Override
  public boolean hasListener() {
    checkOpen();
    return folder.listeners().values().stream().anyMatch(processes::isAlive);
  }

  @Override
  public Optional<SupervisedSession> verify(LaunchClaim claim) {
    checkOpen();
    return authority.verify(claim);
  }

  @Override
  public HostTerminal openTerminal(String paneKey, Path workdir) {
    checkOpen();
    return terminals.open(paneKey, workdir);
  }

  @Override
  public Optional<HostTerminal> restoreTerminal(String paneKey) {
    checkOpen();
    return terminals.restore(paneKey);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (listener != null) {
      listener.close();
      listener = null;
    }
    terminals.stopReading();
    database.close();
    tmux.close();
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This Supervisor is closed.");
    }
  }

  private static void checkNotStopped(SupervisedSession session) {
    if (session.status() == Status.STOPPED) {
      throw SupervisorErrors.notActive(session.id(), Status.STOPPED);
    }
  }

  private List<SupervisedSession> current(Predicate<SupervisedSession> wanted) {
    checkOpen();
    return panes.current(wanted);
  }

  private Registered entry(UUID id) {
    checkOpen();
    return database.get(store -> store.sessions().get(id));
  }

  private SupervisedSession change(
      UUID id, Function<SupervisedSession, SupervisedSession.Builder> change) {
    return database.get(
        store -> store.sessions().save(change.apply(store.sessions().get(id).session())));
  }
}
