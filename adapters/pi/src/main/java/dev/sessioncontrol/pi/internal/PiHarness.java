package dev.sessioncontrol.pi.internal;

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
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins pi's store and its one door. */
public final class PiHarness implements Harness {
  private final HarnessContext context;
  private final Homes<PiHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final ProgramVersions versions = new ProgramVersions();
  private final PiStore store = new PiStore();

  public PiHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, PiHome.HOME_VARIABLE, PiHome::locate);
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
    return homes
        .find()
        .flatMap(home -> store.filesOf(home, ref.id(), deadline).stream().findFirst())
        .map(file -> store.row(file, deadline));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.PI, query, after);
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
    PiHome home = homes.of(mutation);
    Program program = program();
    RenameDoor rename = new RenameDoor(children, home, program, mutation);
    return Optional.of(new PiAttempt(home, rename, mutation, limit -> version(program, limit)));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    PiTranscript.read(fileOf(row, deadline), page, deadline);
  }

  /** It names the file: pi takes an id for a prefix, and offers to fork from another folder. */
  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return program()
        .resume(row, "--session", fileOf(row, deadline).toString())
        .environment(homes.require().environment().forAnyShell())
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.sessions().toString()));
    try {
      Program program = program();
      info.program(program.path().toString());
      version(program, deadline).map(Version::toString).ifPresent(info::version);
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

  /** The package is asked first: that starts no Node, and 0.73 prints no version to a pipe. */
  private Optional<Version> version(Program program, Deadline deadline) {
    return versions.ofPackage(
        program,
        name -> name.endsWith("/pi-coding-agent"),
        () -> children.version(context, program, List.of(PiHome.HOME_VARIABLE), deadline));
  }

  private Path fileOf(SessionRow row, Deadline deadline) {
    return store.filesOf(homes.require(), row.ref().id(), deadline).stream()
        .findFirst()
        .orElseThrow(() -> Refs.gone(row.ref()))
        .path();
  }
}
