package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The OpenClaw that one call means: where it is read, and which gateway changes it.
 *
 * @param home absent only where a gateway was given
 */
record Installation(
    StoreAddress given,
    Optional<OpenClawHome> home,
    GatewaySockets sockets,
    KeptDatabases databases)
    implements Home {

  @Override
  public String location() {
    return given.baseUrl().map(GatewayAddress::urlOf).orElseGet(this::stateFolder);
  }

  @Override
  public String lockKey() {
    return isOnThisMachine() ? stateFolder() : location();
  }

  @Override
  public List<Path> storePaths() {
    return home.filter(known -> isOnThisMachine())
        .map(known -> new LocalStore(known, databases).paths())
        .orElse(List.of());
  }

  @Override
  public Optional<Path> storeOf(SessionRef ref) {
    return home.filter(known -> given.baseUrl().isEmpty())
        .map(known -> new LocalStore(known, databases).fileOf(ref));
  }

  @Override
  public WatchedStore watched() {
    if (given.baseUrl().isPresent()) {
      return WatchedStore.polled();
    }
    Path agents = home.orElseThrow().agents();
    return WatchedStore.of(
        Place.databases(agents, "*/agent/openclaw-agent.sqlite"),
        Place.files(agents, "*/sessions/sessions.json"));
  }

  @Override
  public Map<String, String> resumeVariables() {
    Map<String, String> variables = new HashMap<>();
    home.ifPresent(known -> variables.putAll(known.forAnyShell()));
    GatewayAddress address = address();
    boolean isPortNamed =
        given.baseUrl().isPresent()
            || given.context().variable(GatewayAddress.PORT_VARIABLE).isPresent();
    // For an address that it is given, OpenClaw leaves the config's secret unused.
    if (!address.isImpliedBy(home)) {
      variables.put(GatewayAddress.URL_VARIABLE, address.url());
    } else if (isPortNamed && !home.orElseThrow().config().isRemote()) {
      // Else it would follow the state folder's own gateway to whichever port that has taken.
      int port = URI.create(address.url()).getPort();
      variables.put(GatewayAddress.PORT_VARIABLE, Integer.toString(port));
    }
    return variables;
  }

  /**
   * Lists one row, since opening an agent's store is what finds the signs. A given gateway reads
   * its own store, whatever the generation.
   */
  @Override
  public void checkGeneration(Deadline deadline) {
    if (given.baseUrl().isEmpty()) {
      SessionQuery query =
          SessionQuery.builder().profile(given.profile().orElse(null)).limit(1).build();
      PageCollector page = new PageCollector(HarnessId.OPENCLAW, query, null);
      store().list(new PageRequest(query, null, page, deadline));
    }
  }

  /** A given gateway is read through that gateway. */
  SessionStore store() {
    return given.baseUrl().isPresent()
        ? new GatewayStore(gateway())
        : new LocalStore(home.orElseThrow(), databases);
  }

  @Override
  public Proof.Source source() {
    return given.baseUrl().isPresent() ? Proof.Source.HARNESS : Proof.Source.STORE;
  }

  /** Returns the gateway, which must be the state folder's own unless it was given. */
  Gateway gateway() {
    GatewayAddress address = address();
    if (given.baseUrl().isPresent()) {
      return new Gateway(sockets, address, null);
    }
    OpenClawHome local = home.orElseThrow();
    // Another machine may hold a copy of this folder under the same path, with the same ids.
    if (local.config().isRemote() || !address.endpoint().isLoopback()) {
      throw Checks.badArgument(
          "OpenClaw is set up for a remote gateway, whose changes cannot be read back here. Give "
              + address
              + " as baseUrl.");
    }
    return new Gateway(sockets, address, local.folder());
  }

  /** Refuses to try a port on which no gateway of this user can be listening. */
  void checkSetUp() {
    if (given.baseUrl().isEmpty() && !StoreFiles.exists(home.orElseThrow().folder())) {
      throw notSetUp("it has no state folder at " + home.orElseThrow().folder());
    }
  }

  static SessionControlException notSetUp(String because) {
    return SessionControlException.of(
        Reason.NOT_INSTALLED,
        "OpenClaw is not set up here: %s. Set %s, or give a gateway's address as baseUrl."
            .formatted(because, OpenClawHome.FOLDER_VARIABLE));
  }

  /** Returns whether the store counts as the state folder, as that of a loopback gateway does. */
  private boolean isOnThisMachine() {
    return given.baseUrl().isEmpty() || address().endpoint().isLoopback();
  }

  private String stateFolder() {
    return home.map(known -> Folders.real(known.folder()).toString()).orElse("loopback");
  }

  private GatewayAddress address() {
    return GatewayAddress.resolve(given, home);
  }
}
