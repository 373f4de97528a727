package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Joins goose's store and its door. */
public final class GooseHarness extends AbstractHarness<GooseHome> {
  private final TableListing listing = new TableListing();

  public GooseHarness(HarnessContext context) {
    super(new HarnessProgram(context, "goose", GooseHome.ROOT_VARIABLE), GooseHome.ROOT_VARIABLE);
  }

  /** Any text may be an id: a session imported from a file has the name that its user chose. */
  @Override
  public SessionRef validate(SessionRef ref) {
    Refs.checkNoProfile(HarnessId.GOOSE, ref.profile());
    return ref;
  }

  @Override
  protected Optional<GooseHome> locate(StoreAddress address) {
    return GooseHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(GooseHome home, SessionRef ref, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      return store.find(ref.id()).map(StoredSession::row);
    }
  }

  @Override
  protected void listIn(GooseHome home, PageRequest request) {
    try (GooseStore store = GooseStore.open(home, request.deadline())) {
      store.list(home, listing, request);
    }
  }

  @Override
  protected Optional<Attempt> attempt(Change<GooseHome> change, Deadline deadline) {
    return Optional.of(new GooseAttempt(change));
  }

  @Override
  protected Optional<Attempt> fork(Change<GooseHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(GooseFork.ofOwn(change, source));
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<GooseHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(GooseFork.ofForeign(change, source));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<GooseHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new GooseRestore(change, backup));
  }

  @Override
  protected void partsIn(GooseHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    GooseParts.add(home, row.ref(), parts, deadline);
  }

  @Override
  protected ConversationReader conversationIn(GooseHome home, SessionRow row, Deadline deadline) {
    return GooseTranscript.open(home.store(), row.ref().id());
  }

  @Override
  protected StoredContent contentIn(GooseHome home, SessionRow row) {
    return new GooseContent(home, row.ref().id());
  }

  @Override
  protected Optional<LiveConnection> startIn(GooseHome home, Path cwd, Deadline deadline) {
    Command agent = home.environment().command(program.usable(deadline), List.of("acp"), cwd);
    return AcpConnection.start(program, agent, deadline);
  }

  @Override
  protected ResumeCommand.Builder resumeIn(GooseHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "session", "--resume", "--session-id=" + row.ref().id());
  }
}
