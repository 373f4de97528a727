package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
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
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.process.ChildRpc;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Joins Claude Code's store and its doors. */
public final class ClaudeCodeHarness extends AbstractHarness<ClaudeCodeHome> {
  static final String NAME = "Claude Code";

  private final WarmPool<Command, ChildRpc> helpers = newPool();
  private final RowReader.Memory listed = new RowReader.Memory();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();
  private final TranscriptUsage usage = new TranscriptUsage();
  private final SdkSearch sdkSearch = new SdkSearch(context);

  public ClaudeCodeHarness(HarnessContext context) {
    super(new ClaudeProgram(context), ClaudeCodeHome.VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.checkUuid(ref);
  }

  @Override
  protected Optional<ClaudeCodeHome> locate(StoreAddress address) {
    return ClaudeCodeHome.locate(address);
  }

  @Override
  protected Optional<SessionRow> findIn(ClaudeCodeHome home, SessionRef ref, Deadline deadline) {
    return Projects.of(home)
        .newestTranscript(ref.id())
        .map(
            file ->
                PinnedIds.orUnknown(() -> Jobs.pins(home))
                    .mark(RowReader.fresh().read(file).row()));
  }

  @Override
  protected void listIn(ClaudeCodeHome home, PageRequest request) {
    new TranscriptListing(request, listed, usage).fill(home, keys);
  }

  @Override
  protected Optional<Attempt> attempt(Change<ClaudeCodeHome> change, Deadline deadline) {
    if (change.door().kind() == SessionDoor.Kind.CLI) {
      Headless claude = new Headless(change, context, deadline);
      return Optional.of(
          new ClaudeCodeAttempt(
              change,
              claude.door(change.home().folder(), List.of("--resume", change.id())),
              List.of()));
    }
    AgentSdk sdk = change.batch().once(AgentSdk.class, HarnessId.CLAUDE_CODE, sdkSearch::installed);
    sdk.checkHas(change.verb());
    return Optional.of(
        new ClaudeCodeAttempt(
            change, new SdkDoor(helpers, sdk, change), sdk.untested().stream().toList()));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<ClaudeCodeHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new ClaudeCodeFork(change, new Headless(change, context, deadline), source));
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<ClaudeCodeHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new HandOver(change, new Headless(change, context, deadline), source));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<ClaudeCodeHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new ClaudeCodeRestore(change, backup));
  }

  @Override
  protected void partsIn(
      ClaudeCodeHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    ClaudeCodeRestore.name(home, row.ref(), parts);
  }

  @Override
  protected ConversationReader conversationIn(
      ClaudeCodeHome home, SessionRow row, Deadline deadline) {
    TranscriptFile file =
        Projects.of(home).newestTranscript(row.ref().id()).orElseThrow(() -> Refs.gone(row.ref()));
    return Branch.open(file.path());
  }

  @Override
  protected ResumeCommand.Builder resumeIn(ClaudeCodeHome home, SessionRow row, Deadline deadline) {
    return program
        .locate()
        .resume(row, "--resume", row.ref().id())
        .notices(Expiry.notices(NAME, () -> Retention.onResuming(home, row, deadline)));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeOptionalProgram(info, deadline);
    probeVerbs(
        info,
        verb -> {
          switch (verb) {
            case ARCHIVE, UNARCHIVE, DELETE -> probeSdk(verb, info);
            case RENAME -> probeRename(info, deadline);
            case FORK -> program.usable(deadline);
            case NEW, RESET, RESTORE -> {}
          }
        });
  }

  private void probeSdk(SessionVerb verb, HarnessInfo.Builder info) {
    AgentSdk sdk = sdkSearch.installed();
    info.notices(sdk.untested().stream().toList());
    sdk.checkHas(verb);
  }

  private void probeRename(HarnessInfo.Builder info, Deadline deadline) {
    try {
      probeSdk(SessionVerb.RENAME, info);
    } catch (SessionControlException e) {
      if (e.kind() != Reason.Kind.UNSUPPORTED) {
        throw e;
      }
      program.usable(deadline);
    }
  }
}
