package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Joins OpenClaw's stores and its doors. */
public final class OpenClawHarness extends AbstractHarness<Installation> {
  private final GatewaySockets sockets = new GatewaySockets();
  private final KeptDatabases databases = new KeptDatabases();

  public OpenClawHarness(HarnessContext context) {
    super(
        new HarnessProgram(
            context,
            "openclaw",
            "HOME",
            "USERPROFILE",
            OpenClawHome.BASE_VARIABLE,
            OpenClawHome.FOLDER_VARIABLE,
            "XDG_CACHE_HOME",
            "TMPDIR"),
        OpenClawHome.FOLDER_VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return SessionKeys.validate(ref);
  }

  @Override
  protected Optional<Installation> locate(StoreAddress address) {
    Optional<OpenClawHome> home = OpenClawHome.locate(context, address.home());
    return home.isEmpty() && address.baseUrl().isEmpty()
        ? Optional.empty()
        : Optional.of(new Installation(address, home, sockets, databases));
  }

  @Override
  protected SessionControlException noHome(StoreAddress address) {
    return Installation.notSetUp("the environment has no HOME");
  }

  @Override
  protected Optional<SessionRow> findIn(Installation home, SessionRef ref, Deadline deadline) {
    return home.store().find(ref, deadline).map(StoredSession::row);
  }

  @Override
  protected void listIn(Installation home, PageRequest request) {
    // A profile that cannot be an agent is another harness's.
    if (request.query().profile().map(SessionKeys::isAgent).orElse(true)) {
      home.store().list(request);
    }
  }

  @Override
  protected Optional<Attempt> attempt(Change<Installation> change, Deadline deadline) {
    if (change.mutation().session().isPresent()) {
      return Optional.of(new ChangeAttempt(change));
    }
    change.mutation().profile().ifPresent(SessionKeys::checkAgent);
    change.home().checkSetUp();
    return Optional.of(new CreateAttempt(change));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<Installation> change, ForkSource source, Deadline deadline) {
    return Optional.of(new ForkAttempt(change, source));
  }

  @Override
  protected void partsIn(
      Installation home, SessionRow row, PartCollector parts, Deadline deadline) {
    SessionStore store = home.store();
    StoredSession session = findAgain(home, row.ref(), deadline);
    store.addParts(session, parts, deadline);
    store.childrenOf(session, deadline).forEach(parts::child);
  }

  @Override
  protected ConversationReader conversationIn(
      Installation home, SessionRow row, Deadline deadline) {
    return home.store().conversation(findAgain(home, row.ref(), deadline), deadline);
  }

  /** {@code openclaw resume} is not used: it takes the closest match among recent conversations. */
  @Override
  protected ResumeCommand.Builder resumeIn(Installation home, SessionRow row, Deadline deadline) {
    StoredSession session = findAgain(home, row.ref(), deadline);
    Program openClaw = program.locate();
    String key = SessionKeys.forTerminal(session.ref());
    Gateway gateway = home.gateway();
    if (gateway.letsUsIn(deadline)) {
      // The terminal opens whatever this gateway takes the key for.
      new GatewayHistory(gateway, session).activity(deadline);
    }
    return openClaw.resume(session.row(), "tui", "--session=" + key);
  }

  @Override
  protected Optional<LiveConnection> startIn(Installation home, Path cwd, Deadline deadline) {
    return Optional.of(new Bridge(program, home).start(cwd, deadline));
  }

  @Override
  public LiveConnection connect(SessionRef ref, Deadline deadline) {
    Installation home = homeOf(ref);
    return new Bridge(program, home).connect(findAgain(home, ref, deadline), deadline);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeOptionalProgram(info, deadline);
    Installation home =
        locate(StoreAddress.of(context, Optional.empty()))
            .orElseThrow(() -> Installation.notSetUp("it has no state folder"));
    home.checkSetUp();
    Hello hello = home.gateway().hello(deadline);
    info.version(hello.version());
    probeVerbs(
        info,
        verb -> {
          if (verb != SessionVerb.RESTORE) {
            hello.checkCanDo(verb);
          }
        });
    for (SessionVerb verb : List.of(SessionVerb.NEW, SessionVerb.RESET)) {
      info.closedWhenArchived(
          verb, "OpenClaw restarts no archived conversation. Unarchive it first.");
    }
  }

  @Override
  protected void closeConnections() {
    sockets.close();
    databases.close();
  }

  private static StoredSession findAgain(Installation home, SessionRef ref, Deadline deadline) {
    return home.store().find(ref, deadline).orElseThrow(() -> Refs.gone(ref));
  }
}
