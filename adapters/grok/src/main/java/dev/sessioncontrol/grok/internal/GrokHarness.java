package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.util.Optional;

/** Joins Grok's store and its doors. */
public final class GrokHarness extends AbstractHarness<GrokHome> {
  static final String NAME = "Grok";

  private final FolderStore<SummaryFile> store = GrokStore.open();

  public GrokHarness(HarnessContext context) {
    super(new GrokProgram(context), GrokHome.VARIABLE);
  }

  /** Takes only a UUID, because Grok matches anything else against titles. */
  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.checkUuid(ref);
  }

  @Override
  protected Optional<GrokHome> locate(StoreAddress address) {
    return HomePaths.locate(
        address, GrokHome.VARIABLE, ".grok", Path::toAbsolutePath, GrokHome::new);
  }

  @Override
  protected Optional<SessionRow> findIn(GrokHome home, SessionRef ref, Deadline deadline) {
    return store
        .find(home.store(), ref.id(), deadline)
        .map(found -> DashboardPins.orUnknown(home, deadline).mark(found.row()));
  }

  @Override
  protected void listIn(GrokHome home, PageRequest request) {
    PinnedIds pins =
        PinnedIds.orUnknown(() -> DashboardPins.read(home, request.deadline()), request::report);
    store.list(
        home.store(),
        request,
        summary ->
            request.page().offer(pins.mark(summary.row()), new SessionContent(home, summary)));
  }

  @Override
  protected Optional<Attempt> attempt(Change<GrokHome> change, Deadline deadline) {
    boolean isCommand = change.door().kind() == SessionDoor.Kind.CLI;
    // The command only deletes, and the agent only renames.
    if (change.verb() != (isCommand ? SessionVerb.DELETE : SessionVerb.RENAME)) {
      return Optional.empty();
    }
    Program grok = program.usable(deadline);
    Door door = isCommand ? deleteDoor(change, grok) : renameDoor(change, grok);
    return Optional.of(new GrokAttempt(change, store, door));
  }

  @Override
  protected Optional<Attempt> fork(Change<GrokHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new GrokFork(change, store, source, program.usable(deadline)));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<GrokHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new GrokRestore(change, store, backup));
  }

  @Override
  protected void partsIn(GrokHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    SessionParts.collect(home, folderOf(home, row, deadline), parts);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected ConversationReader conversationIn(GrokHome home, SessionRow row, Deadline deadline) {
    return GrokTranscript.open(folderOf(home, row, deadline));
  }

  @Override
  protected ResumeCommand.Builder resumeIn(GrokHome home, SessionRow row, Deadline deadline) {
    return program
        .locate()
        .resume(row, "--resume", row.ref().id())
        .notices(Expiry.notices(NAME, () -> Retention.onResuming(home, row.ref().id(), deadline)));
  }

  @Override
  protected Optional<LiveConnection> startIn(GrokHome home, Path cwd, Deadline deadline) {
    Command agent = home.agent(program.usable(deadline)).in(cwd);
    Retention.onStarting(home, deadline).checkNoneGoes(NAME);
    return AcpConnection.start(program, agent, deadline);
  }

  private Path folderOf(GrokHome home, SessionRow row, Deadline deadline) {
    return store.require(home.store(), row.ref(), deadline).folder();
  }

  /** The command exits with 0 whether or not it found the session. */
  private static Door deleteDoor(Change<GrokHome> change, Program grok) {
    return Door.ofCommand(
        change, change.home().command(grok, "sessions", "delete", "--", change.id()));
  }

  private static Door renameDoor(Change<GrokHome> change, Program grok) {
    return RpcDoor.of(
        change,
        change.home().agent(grok),
        AcpAgent.DIALECT,
        Renaming.request(change.id(), change.title()));
  }
}
