package dev.sessioncontrol.grok.internal;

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
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Program;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins Grok's store and its two doors. */
public final class GrokHarness implements Harness {
  private final HarnessContext context;
  private final Children children = new Children();
  private final GrokStore store = new GrokStore();
  private final Launcher launcher;

  public GrokHarness(HarnessContext context) {
    this.context = context;
    this.launcher = new Launcher(context, children);
  }

  /** Grok matches anything but a UUID against titles. */
  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, Summary::isId, "a UUID with hyphens");
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return summary(ref, deadline).map(Summary::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.GROK, query, after);
    home().ifPresent(home -> store.list(home, after, page, deadline));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    Refs.checkNoEndpoint(HarnessId.GROK, mutation.baseUrl());
    GrokHome home =
        GrokHome.locate(context, Optional.ofNullable(mutation.homes().get(HarnessId.GROK)))
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "Grok's home is not known: set HOME or GROK_HOME, or configure it."));
    String id = mutation.session().orElseThrow();
    Program program = launcher.verified(deadline);
    GrokDoor opened =
        verb == SessionVerb.DELETE
            ? new DeleteDoor(children, home, program, id)
            : new RenameDoor(children, home, program, id, mutation.title().orElseThrow());
    return Optional.of(new GrokAttempt(home, verb, id, opened));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Summary summary =
        summary(row.ref(), deadline)
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NOT_FOUND, row.ref() + " has just been removed."));
    Updates.read(summary.folder().resolve(Updates.FILE), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return launcher
        .locate()
        .resume(row, "--resume", row.ref().id())
        .environment(home().orElseThrow().overrides())
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    home().ifPresent(home -> info.store(home.sessions().toString()));
    try {
      Program program = launcher.locate();
      info.program(program.path().toString());
      Version version = launcher.version(program, deadline);
      info.version(version.toString());
      Launcher.checkRecent(version);
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
  }

  @Override
  public void close() {
    children.close();
  }

  private Optional<Summary> summary(SessionRef ref, Deadline deadline) {
    return home().flatMap(home -> GrokStore.find(home, ref.id(), deadline));
  }

  private Optional<GrokHome> home() {
    Refs.checkNoEndpoint(HarnessId.GROK, context.endpoint());
    return GrokHome.locate(context, context.home());
  }
}
