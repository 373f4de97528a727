package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Joins OpenCode's store and its door, for a given server or a private one. */
public final class OpenCodeHarness extends AbstractHarness<SessionStore> {
  // The server takes "status" for a route, "id?x" for the id, and answers others with a web page.
  private static final Pattern ID = Pattern.compile("ses[A-Za-z0-9_-]{1,97}");

  private final Http http = new Http();
  private final WarmPool<Path, PrivateServer> servers = newPool();
  private final KeySnapshot<String> keys = new KeySnapshot<>();

  public OpenCodeHarness(HarnessContext context) {
    super(new OpenCodeProgram(context), "OPENCODE_DB");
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
    store.list(request, PinnedIds.orUnknown(this::pins, request::report));
  }

  @Override
  protected ConversationReader conversationIn(
      SessionStore store, SessionRow row, Deadline deadline) {
    return store.conversation(row.ref().id());
  }

  @Override
  protected ResumeCommand.Builder resumeIn(SessionStore store, SessionRow row, Deadline deadline) {
    Program opencode = program.usable(deadline);
    if (store instanceof DatabaseStore) {
      return opencode.resume(row, "--session", row.ref().id());
    }
    // The folder is the server's, and need not be on this machine.
    List<String> arguments =
        new ArrayList<>(List.of("attach", store.location(), "--session", row.ref().id()));
    row.cwd().ifPresent(folder -> arguments.add("--dir=" + folder));
    return opencode.resume(row).arguments(arguments).cwd(null);
  }

  @Override
  protected Optional<Attempt> attempt(Change<SessionStore> change, Deadline deadline) {
    Door door =
        change.home() instanceof ServerStore served
            ? givenDoor(change, served.server())
            : privateDoor(change, (DatabaseStore) change.home(), deadline);
    return Optional.of(new OpenCodeAttempt(change, door, this::pins));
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
  }

  @Override
  protected void closeConnections() {
    http.close();
  }

  private static Door givenDoor(Change<?> change, AdapterClient server) {
    return server.door(request(change, change.mutation().cwd(), server.endpoint().isLoopback()));
  }

  private Door privateDoor(Change<SessionStore> change, DatabaseStore database, Deadline deadline) {
    checkCanServe();
    // First, so that an upgraded store is named as the cause even if the program is version 2.
    database.checkGeneration(deadline);
    Program opencode = program.usable(deadline);
    // A private server's own folder would be a surprising place for a conversation.
    Path folder = change.mutation().cwd().orElseGet(() -> Folders.real(Path.of("")));
    return new PrivateDoor(
        servers,
        Folders.real(database.store()),
        () -> new PrivateServer(program.processes(), http, context, opencode, database.store()),
        request(change, Optional.of(folder), true));
  }

  /**
   * Returns the request for a change.
   *
   * @param folder where a new session is to be
   * @param local whether the server sees this machine's folders
   */
  private static HttpCall request(Change<?> change, Optional<Path> folder, boolean local) {
    return switch (change.verb()) {
      case NEW -> create(change.mutation(), folder, local);
      case ARCHIVE -> OpenCodeRoutes.setArchived(change.id(), System.currentTimeMillis());
      case UNARCHIVE -> OpenCodeRoutes.setArchived(change.id(), 0);
      case RENAME -> OpenCodeRoutes.rename(change.id(), change.title());
      case DELETE -> OpenCodeRoutes.delete(change.id());
      case RESET -> throw new IllegalArgumentException("The door table gives OpenCode no reset");
    };
  }

  private static HttpCall create(SessionMutation mutation, Optional<Path> folder, boolean local) {
    if (mutation.session().isPresent()) {
      throw Checks.badArgument("OpenCode cannot start a session afresh, so new takes no session.");
    }
    // The server would accept it, and fail at the first prompt.
    if (local && folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw Checks.badArgument(
          "cwd " + Text.excerpt(folder.get().toString()) + " is not a folder.");
    }
    HttpCall call = OpenCodeRoutes.create(mutation.title());
    return folder.map(path -> OpenCodeRoutes.inFolder(path.toString(), call)).orElse(call);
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
    boolean usesEnvironment =
        credentials.isEmpty()
            && context.variable(ServerLogin.PASSWORD_VARIABLE).isPresent()
            && new Endpoint(baseUrl, null).isUsersOwn(context);
    Optional<Credentials> chosen = usesEnvironment ? ServerLogin.of(context) : credentials;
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
