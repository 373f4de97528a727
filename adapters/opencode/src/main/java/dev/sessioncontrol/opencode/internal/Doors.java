package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.PrivateDoor;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens the ways into a store: a given server, a private one, and the import. Thread-safe. */
final class Doors implements AutoCloseable {
  private final Product product;
  private final HarnessContext context;
  private final OpenCodeProgram program;
  private final WarmPool<ServerLaunch.Key, PrivateServer> servers;
  private @Nullable Http http;
  private boolean isClosed;

  Doors(
      Product product,
      HarnessContext context,
      OpenCodeProgram program,
      WarmPool<ServerLaunch.Key, PrivateServer> servers) {
    this.product = product;
    this.context = context;
    this.program = program;
    this.servers = servers;
  }

  /** Returns the generation that makes changes to a store, and holds a database to it. */
  Generation generationOf(SessionStore store, Deadline deadline) {
    if (!(store instanceof DatabaseStore database)) {
      return store.generation(deadline).orElseThrow();
    }
    Generation generation = program.generationFor(database, deadline);
    database.keepTo(generation);
    return generation;
  }

  /** Returns what gives a request its door: the given server, or else a private one. */
  Function<HttpCall, Door> of(SessionStore store, Generation generation) {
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
          return new PrivateServer(program.processes(), new ServerLaunch(program, key));
        };
    return call ->
        new PrivateDoor<>(
            servers,
            key,
            launch,
            call,
            ready -> new AdapterClient(product, http(), ready).door(call));
  }

  /** Returns the generation's import, if that is behind the change's door. */
  Optional<Importer> importer(
      Change<SessionStore> change, Generation generation, Deadline deadline) {
    if (generation.importsByCommand() != (change.door().kind() == SessionDoor.Kind.CLI)) {
      return Optional.empty();
    }
    SessionStore store = change.home();
    if (!generation.importsByCommand()) {
      return Optional.of(new Importer2(store, of(store, generation)));
    }
    DatabaseStore database =
        store instanceof ServerStore served
            ? served
                .localServed(deadline)
                .orElseThrow(
                    () -> SessionControlException.of(Reason.NO_DOOR, Importer1.cannotReach(served)))
            : (DatabaseStore) store;
    generationOf(database, deadline);
    return Optional.of(new Importer1(program, generation, database));
  }

  /**
   * Without credentials, those of the environment are used, as the product's own clients do. They
   * are the secret of the user's own server, so another that a mutation names is not sent them.
   */
  AdapterClient givenServer(URI baseUrl, Optional<Credentials> credentials) {
    Optional<Credentials> chosen =
        credentials.or(
            () ->
                new ServerLogin(product)
                    .of(context)
                    .filter(found -> new Endpoint(baseUrl, null).isUsersOwn(context)));
    return new AdapterClient(product, http(), new Endpoint(baseUrl, chosen.orElse(null)));
  }

  /** Throws unless a private server is allowed, and there is a program to start one. */
  void checkCanServe() {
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

  SessionControlException needsBaseUrl(String because) {
    return Checks.badArgument(
        "%s needs the baseUrl of a running `%s serve`, since %s."
            .formatted(product, product.word(), because));
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    if (http != null) {
      http.close();
    }
  }

  /** It is made at the first request, so that reading a database loads no HTTP client. */
  private synchronized Http http() {
    if (isClosed) {
      throw Checks.closedMeanwhile();
    }
    if (http == null) {
      http = new Http();
    }
    return http;
  }
}
