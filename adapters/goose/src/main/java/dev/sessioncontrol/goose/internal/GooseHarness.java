package dev.sessioncontrol.goose.internal;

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
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins goose's store and its door. */
public final class GooseHarness implements Harness {
  private final HarnessContext context;
  private final Homes<GooseHome> homes;
  private final Children children = new Children();
  private final ProgramVersions versions = new ProgramVersions();

  public GooseHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, GooseHome.ROOT_VARIABLE, GooseHome::locate);
  }

  /** Any text may be an id: a session imported from a file has the name that its user chose. */
  @Override
  public SessionRef validate(SessionRef ref) {
    Refs.checkNoProfile(HarnessId.GOOSE, ref.profile());
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return homes
        .find()
        .flatMap(home -> GooseStore.read(home, deadline, store -> store.find(ref.id())))
        .map(StoredSession::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.GOOSE, query, after);
    homes.find().ifPresent(home -> GooseStore.list(home, page, deadline));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    GooseHome home = homes.of(mutation);
    return Optional.of(new GooseAttempt(children, home, program(), this::version, verb, mutation));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    GooseTranscript.read(homes.require().database(), row.ref().id(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return program()
        .resume(row, "session", "--resume", "--session-id=" + row.ref().id())
        .environment(homes.require().environment().forAnyShell())
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.database().toString()));
    try {
      info.program(program().path().toString());
      version(deadline).ifPresent(info::version);
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
    homes.find().ifPresent(home -> GooseStore.checkReadable(home, deadline));
  }

  @Override
  public void close() {
    children.close();
  }

  private Optional<String> version(Deadline deadline) {
    Program program = program();
    return versions
        .of(
            program,
            () -> children.version(context, program, List.of(GooseHome.ROOT_VARIABLE), deadline))
        .map(Version::toString);
  }

  private Program program() {
    return Program.locate(context, "goose");
  }
}
