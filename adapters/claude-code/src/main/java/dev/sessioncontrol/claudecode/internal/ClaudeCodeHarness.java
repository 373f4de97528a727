package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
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
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Homes;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins Claude Code's store and its door. */
public final class ClaudeCodeHarness implements Harness {
  static final String NAME = "Claude Code";

  private static final List<SessionVerb> VERBS =
      List.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE, SessionVerb.DELETE, SessionVerb.RENAME);

  private final HarnessContext context;
  private final Homes<ClaudeCodeHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final ProgramVersions versions = new ProgramVersions();
  private final WarmPool<Command, SdkHelper> helpers = new WarmPool<>();
  private final RowReader.Memory listed = new RowReader.Memory();
  private final KeySnapshot<TranscriptFile.Place> keys = new KeySnapshot<>();
  private final SdkSearch sdkSearch;

  public ClaudeCodeHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, ClaudeCodeHome.VARIABLE, ClaudeCodeHome::locate);
    this.sdkSearch = new SdkSearch(context);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.checkUuid(ref);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return homes
        .find()
        .flatMap(home -> newestTranscript(home, ref))
        .map(
            file ->
                PinnedIds.orUnknown(() -> Jobs.pins(homes.require()), unread -> {})
                    .mark(RowReader.fresh().read(file).row()));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.CLAUDE_CODE, query, after);
    homes
        .find()
        .ifPresent(
            home -> new Listing(page, listed, deadline).fill(home, keys, after, query.limit()));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    ClaudeCodeHome home = homes.of(mutation);
    AgentSdk sdk = batch.once(AgentSdk.class, HarnessId.CLAUDE_CODE, sdkSearch::installed);
    sdk.checkHas(verb);
    return Optional.of(
        new ClaudeCodeAttempt(
            home,
            verb,
            mutation.session().orElseThrow(),
            new SdkDoor(helpers, children, home, sdk, verb, mutation),
            batch,
            this::version));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    TranscriptFile file =
        homes
            .find()
            .flatMap(home -> newestTranscript(home, row.ref()))
            .orElseThrow(() -> Refs.gone(row.ref()));
    Messages.FORMAT.read(file.path(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    ClaudeCodeHome home = homes.require();
    return program()
        .resume(row, "--resume", row.ref().id())
        .environment(home.environment().forAnyShell())
        .notices(Expiry.notices(NAME, () -> Retention.onResuming(home, row, deadline)))
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.projects().toString()));
    for (SessionVerb verb : VERBS) {
      try {
        AgentSdk sdk = sdkSearch.installed();
        info.notices(sdk.untested().stream().toList());
        sdk.checkHas(verb);
      } catch (SessionControlException e) {
        info.closed(verb, e.getMessage());
      }
    }
    try {
      info.program(program().path().toString());
      version(deadline).map(Version::toString).ifPresent(info::version);
    } catch (SessionControlException e) {
      // No door needs the program, so it only goes without a name or a version.
    }
  }

  @Override
  public void close() {
    helpers.close();
    children.close();
  }

  private Program program() {
    return Program.locate(context, "claude");
  }

  /** Returns the version of the program, which writes the store that the SDK changes. */
  private Optional<Version> version(Deadline deadline) {
    Program claude;
    try {
      claude = program();
    } catch (SessionControlException e) {
      return Optional.empty();
    }
    return versions.of(
        claude,
        () ->
            children.version(context, claude, List.of("HOME", ClaudeCodeHome.VARIABLE), deadline));
  }

  private static Optional<TranscriptFile> newestTranscript(ClaudeCodeHome home, SessionRef ref) {
    Projects projects = Projects.of(home);
    List<TranscriptFile> copies = projects.transcripts(ref.id());
    if (copies.isEmpty()) {
      projects.checkAllReadable();
    }
    return copies.stream().findFirst();
  }
}
