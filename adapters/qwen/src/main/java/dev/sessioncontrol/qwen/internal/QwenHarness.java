package dev.sessioncontrol.qwen.internal;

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
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Joins Qwen Code's store and its doors. */
public final class QwenHarness extends AbstractHarness<QwenHome> {
  private final Chats chats = new Chats();
  private final WarmPool<Path, QwenServer> servers = newPool();
  private final Http http = new Http();

  public QwenHarness(HarnessContext context) {
    super(
        HarnessProgram.ofPackage(
            context,
            "qwen",
            "@qwen-code/qwen-code"::equals,
            QwenHome.HOME_VARIABLE,
            QwenHome.RUNTIME_VARIABLE),
        QwenHome.HOME_VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.checkUuid(ref);
  }

  @Override
  protected Optional<QwenHome> locate(StoreAddress address) {
    return QwenHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(QwenHome home, SessionRef ref, Deadline deadline) {
    return Chats.find(home, ref.id(), deadline).map(Chats::row);
  }

  @Override
  protected void listIn(QwenHome home, PageRequest request) {
    chats.list(home, request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<QwenHome> change, Deadline deadline) {
    return Optional.of(new QwenAttempt(change, servers, http));
  }

  @Override
  protected Optional<Attempt> fork(Change<QwenHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new QwenFork(change, source));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<QwenHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new QwenRestore(change, backup));
  }

  @Override
  protected void partsIn(QwenHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    QwenRestore.addParts(home, Chats.require(home, row.ref(), deadline), parts);
  }

  @Override
  protected ConversationReader conversationIn(QwenHome home, SessionRow row, Deadline deadline) {
    return Records.open(Chats.require(home, row.ref(), deadline).file());
  }

  @Override
  protected ResumeCommand.Builder resumeIn(QwenHome home, SessionRow row, Deadline deadline) {
    Chat chat = Chats.require(home, row.ref(), deadline);
    chat.checkIsActive();
    return program.locate().resume(row, "--resume", chat.id()).cwd(chat.workspace(row).toString());
  }

  @Override
  protected Optional<LiveConnection> startIn(QwenHome home, Path cwd, Deadline deadline) {
    Command agent = home.environment().command(program.usable(deadline), List.of("--acp"), cwd);
    return AcpConnection.start(program, agent, deadline);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected Set<SessionVerb> verbsOfPrivateServer() {
    return Set.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE);
  }

  @Override
  protected void closeConnections() {
    http.close();
  }
}
