package dev.sessioncontrol.codex.internal;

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
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Notices;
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
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins Codex's store and its two doors. */
public final class CodexHarness implements Harness {
  private static final String NO_PRIVATE_SERVER =
      "Codex does this only through an app-server, and private servers are turned off.";

  private final HarnessContext context;
  private final Homes<CodexHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final CodexReleases releases;
  private final WarmPool<Command, AppServer> servers = new WarmPool<>();

  public CodexHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, CodexHome.HOME_VARIABLE, CodexHome::locate);
    this.releases = new CodexReleases(context, children);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    // Codex takes anything else for a name or a first prompt, and acts on whatever matches.
    Refs.checkUuid(ref);
    return ThreadIds.ref(ref.id().toLowerCase(Locale.ROOT));
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return homes.find().flatMap(home -> new CodexStore(home).find(ref.id(), deadline));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.CODEX, query, after);
    homes.find().ifPresent(home -> new CodexStore(home).list(query, page, deadline));
    return page.toPage();
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    new CodexStore(homes.require()).transcript(row.ref().id(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return releases
        .program()
        .resume(row, "resume", "--", row.ref().id())
        .environment(homes.require().environment().forAnyShell())
        .notices(Notices.of(new CodexStore(homes.require()).mismatches(row.ref().id(), deadline)))
        .build();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    CodexHome home = homes.of(mutation);
    CodexRelease release = releases.installed(deadline);
    release.checkHas(verb);
    CodexDoor opened;
    if (door.kind() == SessionDoor.Kind.CLI) {
      boolean serverIsFaster =
          batch.size() > 1
              && context.privateServers()
              && !context.preferredDoor().equals(Optional.of(SessionDoor.Kind.CLI));
      if (serverIsFaster) {
        return Optional.empty();
      }
      release.checkHasCommand(verb);
      opened = new CliDoor(children, home, release, verb, mutation.session().orElseThrow());
    } else if (context.privateServers()) {
      opened = new RpcDoor(servers, children, home, release, verb, mutation);
    } else {
      throw SessionControlException.of(Reason.NO_DOOR, NO_PRIVATE_SERVER);
    }
    return Optional.of(
        new CodexAttempt(home, release, verb, mutation.session().orElseThrow(), batch, opened));
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.folder().toString()));
    info.closedWhenArchived(SessionVerb.RENAME, Refusals.RENAME_OF_ARCHIVED);
    probeProgram(info, deadline);
    homes.find().ifPresent(home -> ThreadIndex.GENERATIONS.check(home.databaseFolder()));
  }

  private void probeProgram(HarnessInfo.Builder info, Deadline deadline) {
    CodexRelease release;
    try {
      release = releases.installed(deadline);
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
      return;
    }
    info.program(release.program().path().toString()).version(release.versionText());
    for (SessionVerb verb : SessionVerb.values()) {
      try {
        release.checkHas(verb);
        if (!context.privateServers()) {
          release.checkHasCommand(verb);
        }
      } catch (SessionControlException e) {
        info.closed(verb, e.getMessage());
      }
    }
    if (!context.privateServers()) {
      info.closed(SessionVerb.RENAME, NO_PRIVATE_SERVER);
    }
  }

  @Override
  public void close() {
    servers.close();
    children.close();
  }
}
