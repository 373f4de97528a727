package dev.sessioncontrol.grok.internal;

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
import dev.sessioncontrol.internal.Checks;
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
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.live.AcpDoor;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins Grok's store and its two doors. */
public final class GrokHarness implements Harness {
  static final String NAME = "Grok";

  private static final int LONGEST_TITLE = 100;

  private final Homes<GrokHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final GrokStore store = new GrokStore();
  private final GrokReleases releases;

  public GrokHarness(HarnessContext context) {
    this.homes = new Homes<>(context, GrokHome.VARIABLE, GrokHome::locate);
    this.releases = new GrokReleases(context, children);
  }

  /** Grok matches anything but a UUID against titles. */
  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.checkUuid(ref);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return summary(ref, deadline)
        .map(
            found ->
                PinnedIds.orUnknown(() -> Dashboard.pins(homes.require(), deadline), unread -> {})
                    .mark(found.row()));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.GROK, query, after);
    homes.find().ifPresent(home -> store.list(home, after, page, deadline));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    GrokHome home = homes.of(mutation);
    String id = mutation.session().orElseThrow();
    Program program = releases.verified(deadline);
    Door opened =
        verb == SessionVerb.DELETE
            ? new DeleteDoor(children, home, program, id)
            : renameDoor(home, program, id, mutation.title().orElseThrow());
    return Optional.of(
        new GrokAttempt(home, verb, id, opened, releases.version(program, deadline)));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Summary summary = summary(row.ref(), deadline).orElseThrow(() -> Refs.gone(row.ref()));
    GrokTranscript.read(summary.folder().resolve(GrokTranscript.FILE), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    GrokHome home = homes.require();
    return releases
        .locate()
        .resume(row, "--resume", row.ref().id())
        .environment(home.environment().forAnyShell())
        .notices(Expiry.notices(NAME, () -> Retention.onResuming(home, row.ref().id(), deadline)))
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.sessions().toString()));
    try {
      Program program = releases.locate();
      info.program(program.path().toString());
      Version version = releases.version(program, deadline);
      info.version(version.toString());
      GrokReleases.checkRecent(version);
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
  }

  @Override
  public void close() {
    children.close();
  }

  private Door renameDoor(GrokHome home, Program program, String id, String title) {
    if (title.codePointCount(0, title.length()) > LONGEST_TITLE) {
      throw Checks.badArgument("Grok takes a title of at most " + LONGEST_TITLE + " characters.");
    }
    // A leader is shared with the user's other clients, and would outlive this call.
    Command command = home.command(program, "agent", "--no-leader", "stdio");
    return new AcpDoor(
        children,
        home.environment(),
        command,
        "_x.ai/session/rename",
        Json.object().put("sessionId", id).put("title", title));
  }

  private Optional<Summary> summary(SessionRef ref, Deadline deadline) {
    return homes.find().flatMap(home -> GrokStore.find(home, ref.id(), deadline));
  }
}
