package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.Version;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Command;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins Claude Code's store and its door. */
public final class ClaudeCodeHarness implements Harness {
  private static final List<SessionVerb> VERBS =
      List.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE, SessionVerb.DELETE, SessionVerb.RENAME);

  private final HarnessContext context;
  private final Children children = new Children();
  private final WarmPool<Command, SdkHelper> helpers = new WarmPool<>();
  private final RowReader.Memory listed = new RowReader.Memory();
  private final KeySnapshot<TranscriptFile.Place> keys = new KeySnapshot<>();
  private final SdkSearch sdkSearch;

  public ClaudeCodeHarness(HarnessContext context) {
    this.context = context;
    this.sdkSearch = new SdkSearch(context);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, SessionIds::isWellFormed, "a UUID with hyphens");
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return home()
        .flatMap(home -> newestTranscript(home, ref))
        .map(file -> RowReader.fresh().read(file).row());
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.CLAUDE_CODE, query, after);
    home()
        .ifPresent(
            home -> new Listing(page, new RowReader(listed), deadline).fill(home, keys, after));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    Refs.checkNoEndpoint(HarnessId.CLAUDE_CODE, mutation.baseUrl());
    ClaudeHome home =
        ClaudeHome.locate(context, Optional.ofNullable(mutation.homes().get(HarnessId.CLAUDE_CODE)))
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "Claude Code's home is not known: set HOME or CLAUDE_CONFIG_DIR, or"
                            + " configure it."));
    AgentSdk sdk = batch.once(AgentSdk.class, HarnessId.CLAUDE_CODE, sdkSearch::installed);
    sdk.checkHas(verb);
    return Optional.of(
        new ClaudeAttempt(
            home,
            verb,
            mutation.session().orElseThrow(),
            new SdkDoor(helpers, children, home, sdk, verb, mutation)));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    TranscriptFile file =
        home()
            .flatMap(home -> newestTranscript(home, row.ref()))
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NOT_FOUND, row.ref() + " was deleted a moment ago."));
    Messages.FORMAT.read(file.path(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return Program.locate(context, "claude")
        .resume(row, "--resume", row.ref().id())
        .environment(home().map(ClaudeHome::overrides).orElse(Map.of()))
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    home().ifPresent(home -> info.store(home.projects().toString()));
    for (SessionVerb verb : VERBS) {
      try {
        sdkSearch.installed().checkHas(verb);
      } catch (SessionControlException e) {
        info.closed(verb, e.getMessage());
      }
    }
    try {
      Program claude = Program.locate(context, "claude");
      info.program(claude.path().toString());
      List<String> homeVariables = List.of("HOME", ClaudeHome.VARIABLE);
      Version.find(children.describe(context, claude, "--version", homeVariables, deadline))
          .ifPresent(version -> info.version(version.toString()));
    } catch (SessionControlException e) {
      // No door needs the program, so it only goes without a name or a version.
    }
  }

  @Override
  public void close() {
    helpers.close();
    children.close();
  }

  private Optional<ClaudeHome> home() {
    Refs.checkNoEndpoint(HarnessId.CLAUDE_CODE, context.endpoint());
    return ClaudeHome.locate(context, context.home());
  }

  private static Optional<TranscriptFile> newestTranscript(ClaudeHome home, SessionRef ref) {
    Projects projects = Projects.of(home);
    List<TranscriptFile> copies = projects.transcripts(ref.id());
    if (copies.isEmpty()) {
      projects.checkAllReadable();
    }
    return copies.stream().findFirst();
  }
}
