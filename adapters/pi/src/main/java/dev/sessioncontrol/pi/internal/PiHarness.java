package dev.sessioncontrol.pi.internal;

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
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Program;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins pi's store and its one door. */
public final class PiHarness implements Harness {
  private final HarnessContext context;
  private final Children children = new Children();
  private final PiStore store = new PiStore();

  public PiHarness(HarnessContext context) {
    this.context = context;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(
        ref,
        SessionFile::isId,
        "a UUID, or letters and digits with dots, hyphens and underscores between them");
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return home()
        .flatMap(home -> store.filesOf(home, ref.id(), deadline).stream().findFirst())
        .map(file -> store.row(file, deadline));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.PI, query, after);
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
    Refs.checkNoEndpoint(HarnessId.PI, mutation.baseUrl());
    PiHome home =
        PiHome.locate(context, Optional.ofNullable(mutation.homes().get(HarnessId.PI)))
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "pi's home is not known: set HOME or PI_CODING_AGENT_DIR, or configure"
                            + " it."));
    return Optional.of(
        new RenameAttempt(home, new RenameDoor(children, home, program(), mutation), mutation));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Branch.read(fileOf(row, deadline), page, deadline);
  }

  /** It names the file: pi takes an id for a prefix, and offers to fork from another folder. */
  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return program()
        .resume(row, "--session", fileOf(row, deadline).toString())
        .environment(home().orElseThrow().overrides())
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    home().ifPresent(home -> info.store(home.sessions().toString()));
    try {
      Program program = program();
      info.program(program.path().toString());
      info.version(PiVersion.of(program, context, children, deadline).orElse(null));
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
  }

  @Override
  public void close() {
    children.close();
  }

  private Program program() {
    return Program.locate(context, "pi");
  }

  private Optional<PiHome> home() {
    Refs.checkNoEndpoint(HarnessId.PI, context.endpoint());
    return PiHome.locate(context, context.home());
  }

  private Path fileOf(SessionRow row, Deadline deadline) {
    return store.filesOf(home().orElseThrow(), row.ref().id(), deadline).stream()
        .findFirst()
        .orElseThrow(
            () ->
                SessionControlException.of(Reason.NOT_FOUND, row.ref() + " has just been removed."))
        .path();
  }
}
