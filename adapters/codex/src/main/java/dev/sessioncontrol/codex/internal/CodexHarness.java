package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Notices;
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
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PackedLogs;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Joins Codex's store and its two doors. */
public final class CodexHarness extends AbstractHarness<CodexHome> {
  private static final String NO_PRIVATE_SERVER =
      "Codex does this only through an app-server, and private servers are turned off.";

  private final CodexProgram codex;
  private final WarmPool<Command, AppServer> servers = newPool();
  private final KeptDatabases databases = new KeptDatabases();
  private final UnindexedThreads unindexed = new UnindexedThreads();
  private final KeySnapshot<Path> rolloutKeys = new KeySnapshot<>();
  private final FileMemo<Map<String, String>> nameLogs = new FileMemo<>();
  private final PackedLogs packedRollouts = PackedLogs.keepingCopies();

  public CodexHarness(HarnessContext context) {
    this(new CodexProgram(context));
  }

  private CodexHarness(CodexProgram codex) {
    super(codex, CodexHome.HOME_VARIABLE);
    this.codex = codex;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    // Codex takes anything else for a name or a first prompt, and acts on whatever matches.
    Refs.checkUuid(ref);
    return StoredThread.ref(ref.id().toLowerCase(Locale.ROOT));
  }

  @Override
  protected Optional<CodexHome> locate(StoreAddress address) {
    return CodexHome.locate(context, address.localHome(), databases);
  }

  @Override
  protected Optional<SessionRow> findIn(CodexHome home, SessionRef ref, Deadline deadline) {
    return StoredThread.find(ref.id(), home, deadline)
        .map(thread -> thread.row(names(home), PinnedIds.orUnknown(home::desktopPins)));
  }

  @Override
  protected void listIn(CodexHome home, PageRequest request) {
    new ThreadListing(home, request, names(home)).fill(unindexed, rolloutKeys);
  }

  @Override
  protected ConversationReader conversationIn(CodexHome home, SessionRow row, Deadline deadline) {
    return new CodexTranscript(home, row.ref().id(), packedRollouts, deadline);
  }

  @Override
  protected ResumeCommand.Builder resumeIn(CodexHome home, SessionRow row, Deadline deadline) {
    return codex
        .locate()
        .resume(row, "resume", "--", row.ref().id())
        .notices(Notices.of(Mismatches.of(row.ref().id(), home, deadline).messages()));
  }

  @Override
  protected Optional<LiveConnection> startIn(CodexHome home, Path cwd, Deadline deadline) {
    checkMayStartServer();
    return Optional.of(
        LiveThread.start(codex.processes(), codex.release(deadline), home, cwd, deadline));
  }

  @Override
  protected Optional<Attempt> attempt(Change<CodexHome> change, Deadline deadline) {
    CodexRelease release = codex.release(deadline);
    release.checkHas(change.verb());
    if (change.door().kind() == SessionDoor.Kind.CLI) {
      boolean serverIsFaster =
          change.batch().size() > 1
              && context.privateServers()
              && !context.preferredDoor().equals(Optional.of(SessionDoor.Kind.CLI));
      if (serverIsFaster) {
        return Optional.empty();
      }
      release.checkHasCommand(change.verb());
    } else {
      checkMayStartServer();
    }
    return Optional.of(new CodexAttempt(change, release, servers, () -> names(change.home())));
  }

  @Override
  protected void partsIn(CodexHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    new ThreadParts(home, parts, deadline).add(row, names(home));
    if (!context.privateServers()) {
      parts.notRestorable(NO_PRIVATE_SERVER);
    }
  }

  @Override
  protected Optional<Attempt> restore(
      Change<CodexHome> change, BackupContents backup, Deadline deadline) {
    checkMayStartServer();
    return Optional.of(
        new ThreadRestore(change, backup, codex.release(deadline), () -> freshNames(change)));
  }

  @Override
  protected Optional<Attempt> fork(Change<CodexHome> change, ForkSource source, Deadline deadline) {
    checkMayStartServer();
    return Optional.of(
        new ThreadFork(change, source, codex.release(deadline), () -> freshNames(change)));
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<CodexHome> change, ForkSource source, Deadline deadline) {
    checkMayStartServer();
    return Optional.of(
        new ThreadImport(
            change, source, codex.release(deadline), context.userHome(), () -> freshNames(change)));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    info.closedWhenArchived(SessionVerb.RENAME, Refusals.RENAME_OF_ARCHIVED);
    info.closedWhenArchived(SessionVerb.FORK, Refusals.FORK_OF_ARCHIVED);
    CodexRelease release = codex.release(deadline);
    probeProgram(info, deadline);
    if (!context.privateServers()) {
      probeVerbs(info, release::checkHasCommand);
      for (SessionVerb verb : List.of(SessionVerb.RENAME, SessionVerb.FORK, SessionVerb.RESTORE)) {
        info.closed(verb, NO_PRIVATE_SERVER);
      }
    }
    probeVerbs(info, release::checkHas);
  }

  @Override
  protected void closeConnections() {
    databases.close();
    packedRollouts.close();
  }

  private void checkMayStartServer() {
    if (!context.privateServers()) {
      throw SessionControlException.of(Reason.NO_DOOR, NO_PRIVATE_SERVER);
    }
  }

  /** A copy's name is a part of its proof, so nothing that is remembered may stand in for it. */
  private static ThreadNames freshNames(Change<CodexHome> change) {
    return new ThreadNames(change.home(), new FileMemo<>());
  }

  private ThreadNames names(CodexHome home) {
    return new ThreadNames(home, nameLogs);
  }
}
