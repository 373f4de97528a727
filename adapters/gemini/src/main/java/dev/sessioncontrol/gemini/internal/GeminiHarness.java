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
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.Version;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.GateFile;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins Gemini CLI's store and its one door. */
public final class GeminiHarness implements Harness {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,200}");

  private final HarnessContext context;
  private final Children children = new Children();
  private final GeminiStore.Memory memory = new GeminiStore.Memory();

  public GeminiHarness(HarnessContext context) {
    this.context = context;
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
    GeminiHome home =
        home(Optional.ofNullable(mutation.homes().get(HarnessId.GEMINI)), mutation.baseUrl())
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "Gemini CLI's home is not known: set HOME or GEMINI_CLI_HOME, or configure"
                            + " it."));
    DeleteDoor cli = new DeleteDoor(context, children, program(), mutation.session().orElseThrow());
    return Optional.of(new DeleteAttempt(home, new GeminiStore(home, memory), mutation, cli));
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Chat chat =
        store()
            .flatMap(store -> store.current(row.ref().id(), deadline))
            .orElseThrow(
                () -> SessionControlException.of(Reason.NOT_FOUND, row.ref() + " has just gone."));
    Transcript.read(chat.file().path(), page, deadline);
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
        home(context.home(), context.endpoint())
            .flatMap(home -> home.overrides(context))
            .orElseThrow(() -> noResume("its home is not named .gemini. Rename that folder"));
    ResumeCommand.Builder command =
        id.startsWith("-")
            ? program().resume(row, "--resume=" + id)
            : program().resume(row, "--resume", id);
    return command.environment(overrides).build();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    home(context.home(), context.endpoint())
        .ifPresent(home -> info.store(home.folder().toString()));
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
    return Optional.ofNullable(Folders.real(program.path()).getParent())
        .map(bundle -> bundle.resolveSibling("package.json"))
        .filter(Files::isReadable)
        .flatMap(file -> StoreFiles.readText(file, 1024 * 1024))
        .map(Json::parse)
        .filter(manifest -> manifest.path("name").asText().equals("@google/gemini-cli"))
        .flatMap(manifest -> Version.find(manifest.path("version").asText()))
        .or(
            () ->
                Version.find(
                    children.describe(
                        context, program, "--version", List.of(GeminiHome.VARIABLE), deadline)));
  }

  private Program program() {
    return Program.locate(context, "gemini");
  }

  private Optional<GeminiStore> store() {
    return home(context.home(), context.endpoint()).map(home -> new GeminiStore(home, memory));
  }

  private Optional<GeminiHome> home(Optional<Path> configured, Optional<URI> baseUrl) {
    Refs.checkNoEndpoint(HarnessId.GEMINI, baseUrl);
    return GeminiHome.locate(context, configured);
  }

  private static SessionControlException noResume(String why) {
    return SessionControlException.of(
        Reason.NO_DOOR, "Gemini CLI cannot be told to resume this conversation: " + why + ".");
  }
}
