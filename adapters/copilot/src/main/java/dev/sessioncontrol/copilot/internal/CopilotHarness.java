package dev.sessioncontrol.copilot.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderRestore;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Joins Copilot CLI's store and its doors. */
public final class CopilotHarness extends AbstractHarness<CopilotHome> {
  static final String NAME = "Copilot CLI";

  private final PlaceListing listing = new PlaceListing();

  public CopilotHarness(HarnessContext context) {
    super(new CopilotProgram(context), CopilotHome.VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, Session.LAYOUT.isId(), "a UUID, or a name of letters, digits and ._@+-");
  }

  @Override
  protected Optional<CopilotHome> locate(StoreAddress address) {
    return HomePaths.locate(
        address, CopilotHome.VARIABLE, ".copilot", Path::toAbsolutePath, CopilotHome::new);
  }

  @Override
  protected Optional<SessionRow> findIn(CopilotHome home, SessionRef ref, Deadline deadline) {
    return Session.read(home.folderOf(ref)).map(Session::row);
  }

  /** Sorts by the logs' times alone, and opens only the sessions that the page wants. */
  @Override
  protected void listIn(CopilotHome home, PageRequest request) {
    Session.LAYOUT.list(
        listing,
        home.store(),
        request,
        folder -> Session.glance(folder).map(seen -> SortKey.of(seen.row())),
        folder -> Session.read(folder).map(Session::row).ifPresent(request.page()::offer));
  }

  @Override
  protected Optional<Attempt> attempt(Change<CopilotHome> change, Deadline deadline) {
    RpcDoor.Request request;
    if (change.verb() == SessionVerb.DELETE) {
      request = Requests.delete(change.id());
    } else if (change.verb() == SessionVerb.RENAME) {
      request = Requests.rename(change.home(), change.id(), Requests.checkTitle(change.title()));
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new CopilotAttempt(change, SdkServer.door(change, program.usable(deadline), request)));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<CopilotHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new CopilotFork(change, source, program.usable(deadline)));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<CopilotHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(
        new FolderRestore<>(change, new FolderStore<>(Session.LAYOUT, Session::read), backup));
  }

  @Override
  protected void partsIn(CopilotHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    Session.LAYOUT.addParts(
        home.store(), home.folderOf(row.ref()), name -> !Locks.isLock(name), parts);
  }

  @Override
  protected Optional<LiveConnection> startIn(CopilotHome home, Path cwd, Deadline deadline) {
    Command agent = home.environment().command(program.usable(deadline), List.of("--acp"), cwd);
    return AcpConnection.start(program, agent, deadline);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected ConversationReader conversationIn(CopilotHome home, SessionRow row, Deadline deadline) {
    return contentIn(home, row).open(deadline);
  }

  @Override
  protected StoredContent contentIn(CopilotHome home, SessionRow row) {
    return new SessionContent(home.folderOf(row.ref()));
  }

  @Override
  protected ResumeCommand.Builder resumeIn(CopilotHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "--resume=" + row.ref().id());
  }
}
