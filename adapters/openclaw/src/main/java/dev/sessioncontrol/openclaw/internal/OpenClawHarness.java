package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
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
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.live.LiveDoor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins OpenClaw's stores and its doors. */
public final class OpenClawHarness implements Harness {
  private static final List<String> HOME_VARIABLES =
      List.of(
          "HOME",
          "USERPROFILE",
          OpenClawHome.BASE_VARIABLE,
          OpenClawHome.FOLDER_VARIABLE,
          "XDG_CACHE_HOME",
          "TMPDIR");

  private final HarnessContext context;
  private final ChildProcesses children = new ChildProcesses();
  private final GatewaySockets sockets = new GatewaySockets();

  public OpenClawHarness(HarnessContext context) {
    this.context = context;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return SessionKeys.validate(ref);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return installation()
        .store()
        .flatMap(store -> store.find(ref, deadline))
        .map(StoredSession::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.OPENCLAW, query, after);
    // A profile that cannot be an agent is another harness's.
    if (query.profile().map(SessionKeys::isAgent).orElse(true)) {
      installation().store().ifPresent(store -> store.list(query, page, deadline));
    }
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    Installation installation = Installation.of(context, sockets, mutation);
    if (mutation.session().isEmpty()) {
      mutation.profile().ifPresent(SessionKeys::checkAgent);
      installation.checkSetUp();
      return Optional.of(new CreateAttempt(mutation, installation));
    }
    checkRestartSetsNothing(verb, mutation);
    OpenClawDoor opened =
        door.kind() == SessionDoor.Kind.LIVE
            ? new SlashDoor(LiveDoor.of(door, mutation))
            : new RpcDoor(verb, mutation, installation.gateway());
    return Optional.of(new ChangeAttempt(verb, mutation, installation, opened));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    SessionStore store = installation().requireStore();
    store.transcript(findAgain(store, row.ref(), deadline), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    Installation installation = installation();
    StoredSession session = findAgain(installation.requireStore(), row.ref(), deadline);
    return Tui.resume(context, installation, session, deadline);
  }

  @Override
  public LiveConnection connect(SessionRef ref, Deadline deadline) {
    Installation installation = installation();
    StoredSession session = findAgain(installation.requireStore(), ref, deadline);
    return new Bridge(context, children, installation.home())
        .connect(installation.gateway(), session, deadline);
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    probeProgram(info, deadline);
    try {
      Installation installation = installation();
      installation.store().ifPresent(store -> info.store(store.location()));
      installation.checkSetUp();
      Hello hello = installation.gateway().hello(deadline);
      info.version(hello.version());
      for (SessionVerb verb : SessionVerb.values()) {
        hello.refusalOf(verb).ifPresent(refusal -> info.closed(verb, refusal.getMessage()));
      }
      for (SessionVerb verb : List.of(SessionVerb.NEW, SessionVerb.RESET)) {
        info.closedWhenArchived(
            verb, "OpenClaw restarts no archived conversation. Unarchive it first.");
      }
      // A gateway reads its own store, whatever the generation.
      if (context.endpoint().isEmpty()) {
        list(SessionQuery.builder().limit(1).build(), null, deadline);
      }
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
  }

  @Override
  public void close() {
    sockets.close();
    children.close();
  }

  private Installation installation() {
    return Installation.of(context, sockets);
  }

  private static StoredSession findAgain(SessionStore store, SessionRef ref, Deadline deadline) {
    return store.find(ref, deadline).orElseThrow(() -> Refs.gone(ref));
  }

  /** No verb runs the program, so one that is missing or broken closes no door. */
  private void probeProgram(HarnessInfo.Builder info, Deadline deadline) {
    try {
      Program program = Program.locate(context, "openclaw");
      info.program(program.path().toString());
      children
          .version(context, program, HOME_VARIABLES, deadline)
          .map(Version::toString)
          .ifPresent(info::version);
    } catch (SessionControlException e) {
      System.getLogger("dev.sessioncontrol").log(System.Logger.Level.DEBUG, e.getMessage());
    }
  }

  private static void checkRestartSetsNothing(SessionVerb verb, SessionMutation mutation) {
    boolean restarts = verb == SessionVerb.NEW || verb == SessionVerb.RESET;
    if (restarts && (mutation.cwd().isPresent() || mutation.title().isPresent())) {
      throw Checks.badArgument(
          "A conversation that is restarted keeps its folder and its title. Leave cwd and title"
              + " unset, or use new without a session.");
    }
  }
}
