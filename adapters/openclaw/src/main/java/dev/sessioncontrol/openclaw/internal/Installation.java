package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** The OpenClaw that one call means: where it is read, and which gateway changes it. */
final class Installation {
  private final HarnessContext context;
  private final GatewaySockets sockets;
  private final Optional<OpenClawHome> home;
  private final Optional<URI> baseUrl;
  private final Optional<Credentials> credentials;

  private Installation(
      HarnessContext context,
      GatewaySockets sockets,
      Optional<Path> configuredHome,
      Optional<URI> baseUrl,
      Optional<Credentials> credentials) {
    this.context = context;
    this.sockets = sockets;
    this.home = OpenClawHome.locate(context, configuredHome);
    this.baseUrl = baseUrl;
    this.credentials = credentials;
  }

  static Installation of(HarnessContext context, GatewaySockets sockets) {
    return new Installation(
        context, sockets, context.home(), context.endpoint(), context.credentials());
  }

  static Installation of(HarnessContext context, GatewaySockets sockets, SessionMutation mutation) {
    Optional<Path> home = mutation.home();
    return new Installation(context, sockets, home, mutation.baseUrl(), mutation.credentials());
  }

  Optional<OpenClawHome> home() {
    return home;
  }

  /** Returns whether the store counts as the state folder, as that of a loopback gateway does. */
  boolean isOnThisMachine() {
    return baseUrl.isEmpty() || address().endpoint().isLoopback();
  }

  /** A given gateway is read through that gateway. Returns nothing if there is no home either. */
  Optional<SessionStore> store() {
    return baseUrl.isPresent()
        ? Optional.of(new GatewayStore(gateway()))
        : home.map(LocalStore::new);
  }

  SessionStore requireStore() {
    return store().orElseThrow(() -> notSetUp("the environment has no HOME"));
  }

  /** Returns the gateway, which must be the state folder's own unless it was given. */
  Gateway gateway() {
    if (baseUrl.isPresent()) {
      return new Gateway(sockets, address(), null);
    }
    OpenClawHome local = home.orElseThrow(() -> notSetUp("the environment has no HOME"));
    GatewayAddress address = address();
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
    if (baseUrl.isEmpty() && home.filter(known -> StoreFiles.exists(known.folder())).isEmpty()) {
      throw notSetUp(
          "it has no state folder" + home.map(known -> " at " + known.folder()).orElse(""));
    }
  }

  private GatewayAddress address() {
    return GatewayAddress.resolve(context, home, baseUrl, credentials);
  }

  private static SessionControlException notSetUp(String because) {
    return SessionControlException.of(
        Reason.NOT_INSTALLED,
        "OpenClaw is not set up here: "
            + because
            + ". Set "
            + OpenClawHome.FOLDER_VARIABLE
            + ", or give a gateway's address as baseUrl.");
  }
}
