package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Credentials;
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
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins OpenCode's store and its door, for a given server or a private one. */
public final class OpenCodeHarness implements Harness {
  // The server takes "status" for a route, "id?x" for the id, and answers others with a web page.
  private static final Pattern ID = Pattern.compile("ses[A-Za-z0-9_-]{1,97}");

  private final HarnessContext context;
  private final OpenCodeProgram installed;
  private final ChildProcesses children = new ChildProcesses();
  private final Http http = new Http();
  private final WarmPool<Path, PrivateServer> servers = new WarmPool<>();
  private final KeySnapshot<String> keys = new KeySnapshot<>();

  public OpenCodeHarness(HarnessContext context) {
    this.context = context;
    this.installed = new OpenCodeProgram(context, children);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, ID.asMatchPredicate(), "ses_ and then letters and digits");
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return store()
        .flatMap(store -> store.find(ref.id(), deadline))
        .map(session -> PinnedIds.orUnknown(this::pins, unreadable -> {}).mark(session.row()));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.OPENCODE, query, after);
    PinnedIds pins = PinnedIds.orUnknown(this::pins, StoreErrors.problemsOf(page));
    store().ifPresent(store -> store.list(query, after, pins, page, deadline));
    return page.toPage();
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    store().orElseThrow().transcript(row.ref().id(), page, deadline);
  }

  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    Program program = installed.locate();
    installed.checkSupported(program, deadline);
    if (context.endpoint().isEmpty()) {
      return program
          .resume(row, "--session", row.ref().id())
          .environment(OpenCodeHome.variablesFor(context, store().orElseThrow().location()))
          .build();
    }
    // The folder is the server's, and need not be on this machine.
    List<String> arguments =
        new ArrayList<>(
            List.of("attach", store().orElseThrow().location(), "--session", row.ref().id()));
    row.cwd().ifPresent(folder -> arguments.add("--dir=" + folder));
    return program.resume(row).arguments(arguments).cwd(null).build();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    Refs.checkNoProfile(HarnessId.OPENCODE, mutation.profile());
    Optional<Path> home = mutation.home();
    if (mutation.baseUrl().isPresent()) {
      Server server = givenServer(mutation.baseUrl().get(), mutation.credentials());
      HttpCall call = Calls.of(verb, mutation, server.endpoint().isLoopback());
      ServerStore store = serverStore(server, home);
      return Optional.of(
          new OpenCodeAttempt(
              verb, mutation, store, new GivenDoor(server, call), this::pins, store::version));
    }
    Program program = privateProgram();
    Path database =
        OpenCodeHome.database(context, home)
            .orElseThrow(() -> needsBaseUrl("its database is not known, or is in memory"));
    DatabaseStore store = new DatabaseStore(database, children, keys);
    store.checkGeneration(deadline);
    installed.checkSupported(program, deadline);
    // A private server's own folder would be a surprising place for a conversation.
    SessionMutation placed =
        mutation.toBuilder().cwd(mutation.cwd().orElseGet(() -> Folders.real(Path.of("")))).build();
    PrivateDoor opened =
        new PrivateDoor(
            servers,
            Folders.real(database),
            () -> new PrivateServer(children, http, context, program, database),
            Calls.of(verb, placed, true));
    return Optional.of(
        new OpenCodeAttempt(
            verb, mutation, store, opened, this::pins, () -> installed.version(program, deadline)));
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    Optional<SessionStore> store = store();
    store.ifPresent(found -> info.store(found.location()));
    try {
      if (context.endpoint().isPresent()) {
        info.version(
            givenServer(context.endpoint().get(), context.credentials()).version(deadline));
      } else {
        Program program = privateProgram();
        info.program(program.path().toString());
        installed.version(program, deadline).map(Version::toString).ifPresent(info::version);
        installed.checkSupported(program, deadline);
      }
    } catch (SessionControlException e) {
      info.allClosed(e.getMessage());
      return;
    }
    store.ifPresent(found -> found.checkGeneration(deadline));
  }

  @Override
  public void close() {
    // The servers first: one that is in the middle of a change still has a request to answer.
    servers.close();
    children.close();
    http.close();
  }

  private Optional<SessionStore> store() {
    if (context.endpoint().isPresent()) {
      return Optional.of(
          serverStore(
              givenServer(context.endpoint().get(), context.credentials()), context.home()));
    }
    return OpenCodeHome.database(context, context.home())
        .map(database -> new DatabaseStore(database, children, keys));
  }

  private ServerStore serverStore(Server server, Optional<Path> home) {
    Optional<Path> local;
    try {
      local =
          server.endpoint().isLoopback() ? OpenCodeHome.database(context, home) : Optional.empty();
    } catch (SessionControlException e) {
      // The server knows its own database, though we cannot tell which it is.
      local = Optional.empty();
    }
    return new ServerStore(server, local.map(file -> new DatabaseStore(file, children, keys)));
  }

  private PinnedIds pins() {
    return OpenCodeHome.pins(context);
  }

  /**
   * Without credentials, those of the environment are used, as OpenCode's own clients do. They are
   * the secret of the user's own server, so another that a mutation names is not sent them.
   */
  private Server givenServer(URI baseUrl, Optional<Credentials> credentials) {
    Optional<Credentials> chosen =
        credentials.or(
            () ->
                context
                    .variable(PrivateServer.PASSWORD_VARIABLE)
                    .filter(password -> new Endpoint(baseUrl, null).isUsersOwn(context))
                    .map(
                        password ->
                            Credentials.basic(
                                context
                                    .variable(PrivateServer.USER_VARIABLE)
                                    .orElse(PrivateServer.USER),
                                password)));
    return new Server(http, new Endpoint(baseUrl, chosen.orElse(null)));
  }

  private Program privateProgram() {
    if (!context.privateServers()) {
      throw needsBaseUrl("private servers are turned off");
    }
    try {
      return installed.locate();
    } catch (SessionControlException e) {
      throw needsBaseUrl(
          "there is no program to start one: " + e.getMessage().replaceFirst("\\.$", ""));
    }
  }

  private static SessionControlException needsBaseUrl(String because) {
    return Checks.badArgument(
        "OpenCode needs the baseUrl of a running `opencode serve`, since " + because + ".");
  }
}
