package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** What a caller has said about where conversations are: on the control, or on one mutation. */
public record StoreAddress(
    HarnessContext context,
    Optional<Path> home,
    Optional<URI> baseUrl,
    Optional<Credentials> credentials,
    Optional<String> profile) {

  /** Returns the address that is read. */
  public static StoreAddress of(HarnessContext context, Optional<String> profile) {
    return new StoreAddress(
        context, context.home(), context.endpoint(), context.credentials(), profile);
  }

  /** Returns the address that a mutation changes. */
  public static StoreAddress of(HarnessContext context, SessionMutation mutation) {
    return new StoreAddress(
        context, mutation.home(), mutation.baseUrl(), mutation.credentials(), mutation.profile());
  }

  /**
   * Returns the configured home of a harness that has no server. A server is refused, lest the
   * local store be taken for the one behind it.
   */
  public Optional<Path> localHome() {
    if (baseUrl.isPresent()) {
      throw Checks.badArgument(
          context.harness() + " is not reached through a server, so baseUrl must be unset.");
    }
    return home;
  }

  /** Returns the failure for an address that leads to no home, naming the variable that would. */
  public SessionControlException unknown(String variable) {
    return Checks.badArgument(
        "The home of %s is not known: set HOME or %s, or configure it."
            .formatted(context.harness(), variable));
  }
}
