package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Joins a product's store and its doors, for a given server or a private one. */
public final class OpenCodeHarness extends AbstractHarness<SessionStore> {
  // The server takes "status" for a route, "id?x" for the id, and answers others with a web page.
  private static final Pattern ID = Pattern.compile("ses[A-Za-z0-9_-]{1,97}");

  private final TableListing listing = new TableListing();
  private final KeptDatabases databases = new KeptDatabases();

  /** Apart from the program's other children, which are known to run no turn. */
  private final ChildProcesses agents = new ChildProcesses();

  private final Product product;
  private final OpenCodeFiles files;
  private final OpenCodeProgram opencode;
  private final Doors doors;

  public OpenCodeHarness(Product product, HarnessContext context) {
    this(new OpenCodeFiles(product, context), new OpenCodeProgram(product, context));
  }

  private OpenCodeHarness(OpenCodeFiles files, OpenCodeProgram opencode) {
    super(opencode, files.databaseVariable());
    this.product = files.product();
    this.files = files;
    this.opencode = opencode;
    this.doors = new Doors(product, context, opencode, newPool());
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, ID.asMatchPredicate(), "ses_ and then letters and digits");
  }

  @Override
  protected Optional<SessionStore> locate(StoreAddress address) {
    Refs.checkNoProfile(product.id(), address.profile());
    if (address.baseUrl().isEmpty()) {
      return database(address).map(SessionStore.class::cast);
    }
    AdapterClient server = doors.givenServer(address.baseUrl().get(), address.credentials());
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
    doors.checkCanServe();
    return doors.needsBaseUrl("its database is not known, or is in memory");
  }

  @Override
  protected Optional<SessionRow> findIn(SessionStore store, SessionRef ref, Deadline deadline) {
    return store
        .find(ref.id(), deadline)
        .map(session -> PinnedIds.orUnknown(files::pins).mark(session.row()));
  }

  @Override
  protected void listIn(SessionStore store, PageRequest request) {
    store
        .awaitUpgrade(request.deadline())
        .problem(store.location())
        .ifPresent(request.page()::problem);
    store.list(request, PinnedIds.orUnknown(files::pins, request::report));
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
  protected Optional<LiveConnection> startIn(SessionStore store, Path cwd, Deadline deadline) {
    Command command = new AgentLaunch(product, context, opencode).command(store, cwd, deadline);
    AcpAgent agent = AcpAgent.start(agents, command, deadline);
    return Optional.of(AcpConnection.start(agent, cwd, product::ref, deadline));
  }

  @Override
  protected Optional<Attempt> attempt(Change<SessionStore> change, Deadline deadline) {
    SessionStore store = change.home();
    Optional<Path> folder = change.mutation().cwd();
    Generation generation;
    if (store instanceof ServerStore served) {
      checkNew(change, folder.filter(given -> served.server().endpoint().isLoopback()));
      generation = doors.generationOf(store, deadline);
    } else {
      doors.checkCanServe();
      generation = doors.generationOf(store, deadline);
      // A private server's own folder would be a surprising place for a conversation.
      folder = folder.or(() -> Optional.of(Folders.real(Path.of(""))));
      checkNew(change, folder);
    }
    Door door = doors.of(store, generation).apply(request(change, generation.routes(), folder));
    return Optional.of(new OpenCodeAttempt(change, generation, door, files::pins));
  }

  @Override
  protected void partsIn(
      SessionStore store, SessionRow row, PartCollector parts, Deadline deadline) {
    BackupParts.collect(store, row, parts, deadline);
  }

  @Override
  protected Optional<Attempt> restore(
      Change<SessionStore> change, BackupContents backup, Deadline deadline) {
    Generation generation = doors.generationOf(change.home(), deadline);
    return doors
        .importer(change, generation, deadline)
        .map(
            importer ->
                new SessionRestore(
                    change.in(importer.store()), backup, generation, importer, files::pins));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<SessionStore> change, ForkSource source, Deadline deadline) {
    if (change.door().kind() != SessionDoor.Kind.HTTP) {
      return Optional.empty();
    }
    SessionStore store = change.home();
    Generation generation = doors.generationOf(store, deadline);
    Routes routes = generation.routes();
    Function<HttpCall, Door> sender = doors.of(store, generation);
    ForkBoundary cut = ForkBoundary.find(store, source, deadline);
    Door fork = sender.apply(routes.fork(change.id(), cut.firstLeftOut()));
    OpenCodeAttempt attempt =
        new OpenCodeAttempt(
            change,
            generation,
            new ForkDoor(fork, change.mutation().title(), routes, sender),
            files::pins);
    if (!product.has(Habit.FORKS_SUBAGENTS) && !store.childrenOf(change.id(), deadline).isEmpty()) {
      attempt.notice(Notice.NOT_COPIED, "The sessions of subagents stay with the source.");
    }
    if (cut.isAbridged()) {
      attempt.expectAbridged();
      attempt.notice(Notice.NOT_COPIED, product + " leaves out answers that were never finished.");
    }
    return Optional.of(attempt);
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<SessionStore> change, ForkSource source, Deadline deadline) {
    Generation generation = doors.generationOf(change.home(), deadline);
    Optional<Importer> found = doors.importer(change, generation, deadline);
    found.ifPresent(
        importer -> {
          importer.check(source);
          importer.store().checkStartsNoTurn(change.mutation().cwd().orElseThrow().toString());
        });
    return found.map(
        importer ->
            new OpenCodeAttempt(
                change.in(importer.store()),
                generation,
                new HandOverDoor(importer, new HandOver(product, source, change.mutation())),
                files::pins));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    if (context.endpoint().isPresent()) {
      info.version(
          doors
              .givenServer(context.endpoint().get(), context.credentials())
              .statedVersion(deadline));
    } else {
      doors.checkCanServe();
      super.probeDoors(info, deadline);
    }
    info.notices(
        info.build().version().flatMap(version -> Generation.untested(product, version)).stream()
            .toList());
    locate(StoreAddress.of(context, Optional.empty()))
        .filter(DatabaseStore.class::isInstance)
        .ifPresent(database -> opencode.generationFor(database, deadline));
  }

  @Override
  protected void closeConnections() {
    databases.close();
    agents.close();
    doors.close();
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
  private void checkNew(Change<SessionStore> change, Optional<Path> folder) {
    if (change.verb() != SessionVerb.NEW) {
      return;
    }
    if (change.mutation().session().isPresent()) {
      throw Checks.badArgument(
          product + " cannot start a session afresh, so new takes no session.");
    }
    // The server would accept it, and fail at the first prompt.
    if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw Checks.badArgument(
          "cwd " + Text.excerpt(folder.get().toString()) + " is not a folder.");
    }
    folder.map(Path::toString).ifPresent(change.home()::checkStartsNoTurn);
  }

  private Optional<DatabaseStore> database(StoreAddress address) {
    return files
        .database(address.home())
        .map(file -> new DatabaseStore(file, files, program.processes(), listing, databases));
  }
}
