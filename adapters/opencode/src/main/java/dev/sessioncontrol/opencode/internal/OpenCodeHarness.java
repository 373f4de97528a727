package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.PrivateDoor;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Joins OpenCode's store and its door, for a given server or a private one. */
public final class OpenCodeHarness extends AbstractHarness<SessionStore> {
  // The server takes "status" for a route, "id?x" for the id, and answers others with a web page.
  private static final Pattern ID = Pattern.compile("ses[A-Za-z0-9_-]{1,97}");

  private final Http http = new Http();
  private final WarmPool<ServerLaunch.Key, PrivateServer> servers = newPool();
  private final KeySnapshot<String> keys = new KeySnapshot<>();

  private final OpenCodeProgram opencode;

  public OpenCodeHarness(HarnessContext context) {
    this(new OpenCodeProgram(context));
  }

  private OpenCodeHarness(OpenCodeProgram opencode) {
    super(opencode, "OPENCODE_DB");
    this.opencode = opencode;
  }

  public static List<String> testedVersions() {
    return Generation.all().stream().map(Generation::testedVersion).toList();
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, ID.asMatchPredicate(), "ses_ and then letters and digits");
  }

  @Override
  protected Optional<SessionStore> locate(StoreAddress address) {
    Refs.checkNoProfile(HarnessId.OPENCODE, address.profile());
    if (address.baseUrl().isEmpty()) {
      return database(address).map(SessionStore.class::cast);
    }
    AdapterClient server = givenServer(address.baseUrl().get(), address.credentials());
    Optional<DatabaseStore> local;
    try {
      local = server.endpoint().isLoopback() ? database(address) : Optional.empty();
    } catch (SessionControlException e) {
      // The server knows its own database, though we cannot tell which it is.
      local = Optional.empty();
    }
    return Optional.of(new ServerStore(server, local));
  }

  @Override
  protected SessionControlException noHome(StoreAddress address) {
    checkCanServe();
    return needsBaseUrl("its database is not known, or is in memory");
  }

  @Override
  protected Optional<SessionRow> findIn(SessionStore store, SessionRef ref, Deadline deadline) {
    return store
        .find(ref.id(), deadline)
        .map(session -> PinnedIds.orUnknown(this::pins).mark(session.row()));
  }

  @Override
  protected void listIn(SessionStore store, PageRequest request) {
    store
        .awaitUpgrade(request.deadline())
        .problem(store.location())
        .ifPresent(request.page()::problem);
    store.list(request, PinnedIds.orUnknown(this::pins, request::report));
  }

  @Override
  protected ConversationReader conversationIn(
      SessionStore store, SessionRow row, Deadline deadline) {
    return store.conversation(row.ref().id(), deadline);
  }

  @Override
  protected StoredContent contentIn(SessionStore store, SessionRow row) {
    return store.content(row.ref().id());
  }

  @Override
  protected ResumeCommand.Builder resumeIn(SessionStore store, SessionRow row, Deadline deadline) {
    // The program would carry on an upgrade that is unfinished, and create an id that it lacks.
    store.checkGeneration(deadline);
    // Version 2 would take version 1's command, upgrade the store and leave its service running.
    opencode.forgetVersion();
    Launch launch = opencode.generationFor(store, deadline).launch();
    ResumeCommand.Builder command = program.locate().resume(row);
    // A server's folder need not be on this machine.
    return store instanceof DatabaseStore
        ? command.arguments(launch.resume(row.ref().id()))
        : command.arguments(launch.attach(store.location(), row)).cwd(null);
  }

  @Override
  protected Optional<Attempt> attempt(Change<SessionStore> change, Deadline deadline) {
    SessionStore store = change.home();
    Optional<Path> folder = change.mutation().cwd();
    Generation generation;
    if (store instanceof ServerStore served) {
      checkNew(change, folder.filter(given -> served.server().endpoint().isLoopback()));
      generation = generationOf(store, deadline);
    } else {
      checkCanServe();
      generation = generationOf(store, deadline);
      // A private server's own folder would be a surprising place for a conversation.
      folder = folder.or(() -> Optional.of(Folders.real(Path.of(""))));
      checkNew(change, folder);
    }
    Door door = doors(store, generation).apply(request(change, generation.routes(), folder));
    return Optional.of(new OpenCodeAttempt(change, generation, door, this::pins));
  }

  @Override
  protected void partsIn(
      SessionStore store, SessionRow row, PartCollector parts, Deadline deadline) {
    BackupParts.collect(store, row, parts, deadline);
  }

  @Override
  protected Optional<Attempt> restore(
      Change<SessionStore> change, BackupContents backup, Deadline deadline) {
    Generation generation = generationOf(change.home(), deadline);
    return importer(change, generation, deadline)
        .map(
            importer ->
                new SessionRestore(
                    change.in(importer.store()), backup, generation, importer, this::pins));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<SessionStore> change, ForkSource source, Deadline deadline) {
    if (change.door().kind() != SessionDoor.Kind.HTTP) {
      return Optional.empty();
    }
    SessionStore store = change.home();
    Generation generation = generationOf(store, deadline);
    Routes routes = generation.routes();
    Function<HttpCall, Door> doors = doors(store, generation);
    ForkBoundary cut = ForkBoundary.find(store, source, deadline);
    Door fork = doors.apply(routes.fork(change.id(), cut.firstLeftOut()));
    OpenCodeAttempt attempt =
        new OpenCodeAttempt(
            change,
            generation,
            new ForkDoor(fork, change.mutation().title(), routes, doors),
            this::pins);
    if (!store.childrenOf(change.id(), deadline).isEmpty()) {
      attempt.notice(Notice.NOT_COPIED, "The sessions of subagents stay with the source.");
    }
    if (cut.isAbridged()) {
      attempt.expectAbridged();
      attempt.notice(Notice.NOT_COPIED, "OpenCode leaves out answers that were never finished.");
    }
    return Optional.of(attempt);
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<SessionStore> change, ForkSource source, Deadline deadline) {
    Generation generation = generationOf(change.home(), deadline);
    Optional<Importer> found = importer(change, generation, deadline);
    found.ifPresent(importer -> importer.check(source));
    return found.map(
        importer ->
            new OpenCodeAttempt(
                change.in(importer.store()),
                generation,
                new HandOverDoor(importer, new HandOver(source, change.mutation())),
                this::pins));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    if (context.endpoint().isPresent()) {
      info.version(
          givenServer(context.endpoint().get(), context.credentials()).statedVersion(deadline));
    } else {
      checkCanServe();
      super.probeDoors(info, deadline);
    }
    info.notices(info.build().version().flatMap(Generation::untested).stream().toList());
    locate(StoreAddress.of(context, Optional.empty()))
        .filter(DatabaseStore.class::isInstance)
        .ifPresent(database -> opencode.generationFor(database, deadline));
  }

  @Override
  protected void closeConnections() {
    http.close();
  }

  /** Returns the generation that makes changes to a store, and holds a database to it. */
  private Generation generationOf(SessionStore store, Deadline deadline) {
    if (!(store instanceof DatabaseStore database)) {
      return store.generation(deadline).orElseThrow();
    }
    Generation generation = opencode.generationFor(database, deadline);
    database.keepTo(generation);
    return generation;
  }

  /** Returns what gives a request its door: the given server, or else a private one. */
  private Function<HttpCall, Door> doors(SessionStore store, Generation generation) {
    if (store instanceof ServerStore served) {
      return served.server()::door;
    }
    checkCanServe();
    DatabaseStore database = (DatabaseStore) store;
    ServerLaunch.Key key = new ServerLaunch.Key(Folders.real(database.store()), generation);
    Function<Deadline, PrivateServer> launch =
        deadline -> {
          // At the last moment, since starting on another version's store cannot be undone.
          database.generation(deadline);
          return new PrivateServer(
              program.processes(), new ServerLaunch(context, program.locate(), key));
        };
    return call ->
        new PrivateDoor<>(
            servers, key, launch, call, ready -> new AdapterClient(http, ready).door(call));
  }

  /** Returns the generation's import, if that is behind the change's door. */
  private Optional<Importer> importer(
      Change<SessionStore> change, Generation generation, Deadline deadline) {
    if (generation.importsByCommand() != (change.door().kind() == SessionDoor.Kind.CLI)) {
      return Optional.empty();
    }
    SessionStore store = change.home();
    if (!generation.importsByCommand()) {
      return Optional.of(new Importer2(store, doors(store, generation)));
    }
    DatabaseStore database =
        store instanceof ServerStore served
            ? served
                .localServed(deadline)
                .orElseThrow(
                    () -> SessionControlException.of(Reason.NO_DOOR, Importer1.cannotReach(served)))
            : (DatabaseStore) store;
    generationOf(database, deadline);
    return Optional.of(new Importer1(opencode, context, database));
  }

  /**
   * Returns the request for a change.
   *
   * @param folder where a new session is to be
   */
  private static HttpCall request(Change<?> change, Routes routes, Optional<Path> folder) {
    return switch (change.verb()) {
      case NEW -> routes.create(change.mutation().title(), folder);
      case ARCHIVE -> routes.setArchived(change.id(), true);
      case UNARCHIVE -> routes.setArchived(change.id(), false);
      case RENAME -> routes.rename(change.id(), change.title());
      case DELETE -> routes.delete(change.id());
      case RESET, FORK, RESTORE ->
          throw new IllegalArgumentException(change.verb() + " is not prepared here.");
    };
  }

  /** Checks the arguments of a new session, given its folder if that is on this machine. */
  private static void checkNew(Change<?> change, Optional<Path> folder) {
    if (change.verb() != SessionVerb.NEW) {
      return;
    }
    if (change.mutation().session().isPresent()) {
      throw Checks.badArgument("OpenCode cannot start a session afresh, so new takes no session.");
    }
    // The server would accept it, and fail at the first prompt.
    if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw Checks.badArgument(
          "cwd " + Text.excerpt(folder.get().toString()) + " is not a folder.");
    }
  }

  private Optional<DatabaseStore> database(StoreAddress address) {
    return OpenCodeFiles.database(context, address.home())
        .map(file -> new DatabaseStore(file, context, program.processes(), keys));
  }

  private PinnedIds pins() {
    return OpenCodeFiles.pins(context);
  }

  /**
   * Without credentials, those of the environment are used, as OpenCode's own clients do. They are
   * the secret of the user's own server, so another that a mutation names is not sent them.
   */
  private AdapterClient givenServer(URI baseUrl, Optional<Credentials> credentials) {
    Optional<Credentials> chosen =
        credentials.or(
            () ->
                ServerLogin.of(context)
                    .or(() -> ServerLogin.ofVersion2(context))
                    .filter(found -> new Endpoint(baseUrl, null).isUsersOwn(context)));
    return new AdapterClient(http, new Endpoint(baseUrl, chosen.orElse(null)));
  }

  /** Throws unless a private server is allowed, and there is a program to start one. */
  private void checkCanServe() {
    if (!context.privateServers()) {
      throw needsBaseUrl("private servers are turned off");
    }
    try {
      program.locate();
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
