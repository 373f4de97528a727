package dev.sessioncontrol.gemini.internal;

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
import dev.sessioncontrol.support.internal.process.GateFile;
import dev.sessioncontrol.support.internal.process.ProgramVersions;
import dev.sessioncontrol.support.internal.store.Expiry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins Gemini CLI's store and its one door. */
public final class GeminiHarness implements Harness {
  static final String NAME = "Gemini CLI";

  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,200}");

  private final HarnessContext context;
  private final Homes<GeminiHome> homes;
  private final ChildProcesses children = new ChildProcesses();
  private final ProgramVersions versions = new ProgramVersions();
  private final GeminiStore.Memory memory = new GeminiStore.Memory();

  public GeminiHarness(HarnessContext context) {
    this.context = context;
    this.homes = new Homes<>(context, GeminiHome.VARIABLE, GeminiHome::locate);
  }

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, GeminiHarness::isId, "made of letters, digits, hyphens and underscores");
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return store().flatMap(store -> store.find(ref.id(), deadline));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.GEMINI, query, after);
    store().ifPresent(store -> store.list(query.children(), after, page, deadline));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    GeminiHome home = homes.of(mutation);
    Program program = program();
    DeleteDoor cli = new DeleteDoor(context, children, program, mutation.session().orElseThrow());
    return Optional.of(
        new GeminiAttempt(
            home, new GeminiStore(home, memory), mutation, cli, limit -> version(program, limit)));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Chat chat =
        store()
            .flatMap(store -> store.current(row.ref().id(), deadline))
            .orElseThrow(() -> Refs.gone(row.ref()));
    GeminiTranscript.read(chat.file().path(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    String id = row.ref().id();
    if (row.parent().isPresent()) {
      throw noResume("it is a subagent's. Resume " + row.parent().get().id());
    }
    if (row.cwd().isEmpty()) {
      throw noResume("the store does not record its folder. Run gemini --resume in that folder");
    }
    if (id.equals("latest")) {
      throw noResume("it takes the id for \"the newest one\". Pick it with /resume");
    }
    Map<String, String> overrides =
        homes
            .find()
            .flatMap(home -> home.overrides(context))
            .orElseThrow(() -> noResume("its home is not named .gemini. Rename that folder"));
    ResumeCommand.Builder command =
        id.startsWith("-")
            ? program().resume(row, "--resume=" + id)
            : program().resume(row, "--resume", id);
    return command
        .environment(overrides)
        .notices(Expiry.notices(NAME, () -> expiry(row, deadline)))
        .build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    homes.find().ifPresent(home -> info.store(home.folder().toString()));
    try {
      Program program = program();
      info.program(program.path().toString());
      version(program, deadline).map(Version::toString).ifPresent(info::version);
      GateFile.maker(context);
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
    }
  }

  @Override
  public void close() {
    children.close();
  }

  /** Gemini CLI takes seconds to start, so its package is asked first. */
  private Optional<Version> version(Program program, Deadline deadline) {
    return versions.ofPackage(
        program,
        "@google/gemini-cli"::equals,
        () -> children.version(context, program, List.of(GeminiHome.VARIABLE), deadline));
  }

  private Expiry expiry(SessionRow resumed, Deadline deadline) {
    GeminiHome home = homes.require();
    GeminiSettings settings = new GeminiSettings(context, home, resumed.cwd().orElseThrow());
    return Retention.of(settings)
        .map(rule -> rule.onResuming(new GeminiStore(home, memory), resumed.ref(), deadline))
        .orElse(Expiry.NONE);
  }

  private Program program() {
    return Program.locate(context, "gemini");
  }

  private Optional<GeminiStore> store() {
    return homes.find().map(home -> new GeminiStore(home, memory));
  }

  private static SessionControlException noResume(String why) {
    return SessionControlException.of(
        Reason.NO_DOOR, "Gemini CLI cannot be told to resume this conversation: " + why + ".");
  }
}
