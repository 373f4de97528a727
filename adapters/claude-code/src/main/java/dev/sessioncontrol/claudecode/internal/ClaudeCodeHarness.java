package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.process.LineRpc;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.nio.file.Path;
import java.util.Optional;

/** Joins Claude Code's store and its door. */
public final class ClaudeCodeHarness extends AbstractHarness<ClaudeCodeHome> {
  static final String NAME = "Claude Code";

  private final WarmPool<Command, LineRpc> helpers = newPool();
  private final RowReader.Memory listed = new RowReader.Memory();
  private final KeySnapshot<Path> keys = new KeySnapshot<>();
  private final SdkSearch sdkSearch = new SdkSearch(context);

  public ClaudeCodeHarness(HarnessContext context) {
    super(
        new HarnessProgram(context, "claude", "HOME", ClaudeCodeHome.VARIABLE),
        ClaudeCodeHome.VARIABLE);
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
    new TranscriptListing(request, listed).fill(home, keys);
  }

  @Override
  protected Optional<Attempt> attempt(Change<ClaudeCodeHome> change, Deadline deadline) {
    AgentSdk sdk = change.batch().once(AgentSdk.class, HarnessId.CLAUDE_CODE, sdkSearch::installed);
    sdk.checkHas(change.verb());
    return Optional.of(new ClaudeCodeAttempt(change, new SdkDoor(helpers, sdk, change)));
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
    AgentSdk sdk = sdkSearch.installed();
    info.notices(sdk.untested().stream().toList());
    probeVerbs(info, sdk::checkHas);
  }
}
