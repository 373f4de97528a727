package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.Optional;

/** Joins the orchestrator's store and its two doors. */
public final class OrchestratorHarness extends AbstractHarness<OrchestratorHome> {
  private static final String ENDED = "This binding has ended.";

  private final OrchestratorProgram commandLine;
  private volatile boolean closed;

  public OrchestratorHarness(OrchestratorProgram commandLine) {
    super(commandLine, OrchestratorHome.VARIABLE);
    this.commandLine = commandLine;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    BindingIds.check(ref);
    return SessionRef.of(ref.harness(), ref.id(), OrchestratorHome.profileName(ref.profile()));
  }

  @Override
  protected Optional<OrchestratorHome> locate(StoreAddress address) {
    return OrchestratorHome.locate(address);
  }

  @Override
  protected Optional<SessionRow> findIn(OrchestratorHome home, SessionRef ref, Deadline deadline) {
    return BindingStore.read(home, deadline).find(ref).map(Binding::row);
  }

  @Override
  protected void listIn(OrchestratorHome home, PageRequest request) {
    StoreErrors.listEach(
        home.profiles()
            .filter(each -> request.query().profile().map(each.profile()::equals).orElse(true))
            .toList(),
        request,
        profile -> {
          Bindings bindings = BindingStore.read(profile, request.deadline());
          bindings.all().forEach(binding -> request.page().offer(binding.row()));
          bindings.damage().forEach(request.page()::problem);
        });
  }

  @Override
  protected Optional<Attempt> attempt(Change<OrchestratorHome> change, Deadline deadline) {
    Request request = Request.of(change.verb(), change.mutation());
    return Optional.of(
        new OrchestratorAttempt(
            change, request.surface(), limit -> door(change.home(), request, limit)));
  }

  /** A running daemon needs no program. */
  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    info.closedWhenArchived(SessionVerb.NEW, ENDED).closedWhenArchived(SessionVerb.RESET, ENDED);
    try {
      probeProgram(info, deadline);
    } catch (SessionControlException e) {
      Optional<OrchestratorHome> home = locate(StoreAddress.of(context, Optional.empty()));
      if (home.isEmpty() || !SocketDoor.hasDaemon(home.get(), () -> closed, deadline)) {
        throw e;
      }
    }
  }

  @Override
  protected void closeConnections() {
    closed = true;
  }

  /** A daemon saves all that it holds in memory, and so would undo a cold write made beside it. */
  private OrchestratorDoor door(OrchestratorHome home, Request request, Deadline deadline) {
    if (SocketDoor.hasDaemon(home, () -> closed, deadline)) {
      return new SocketDoor(home, request, () -> closed);
    }
    DaemonLock.checkNotBeingTaken(home);
    return new ColdDoor(home, request, commandLine);
  }
}
