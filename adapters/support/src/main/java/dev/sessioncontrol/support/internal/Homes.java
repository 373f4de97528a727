package dev.sessioncontrol.support.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Finds the home of a harness that has no server, for reading or for a change.
 *
 * @param variable the one that moves the home, to be named when there is none
 * @param rules the harness's own, which are given the home that the caller configured
 */
public record Homes<H>(
    HarnessContext context,
    String variable,
    BiFunction<HarnessContext, Optional<Path>, Optional<H>> rules) {

  /** Returns the home that is read. With none, the harness has no conversations. */
  public Optional<H> find() {
    return locate(context.home(), context.endpoint());
  }

  public H require() {
    return find().orElseThrow(this::unknown);
  }

  /** Returns the home that a mutation changes. */
  public H of(SessionMutation mutation) {
    return locate(mutation.home(), mutation.baseUrl()).orElseThrow(this::unknown);
  }

  /** A server is refused, lest the local store be taken for the one behind it. */
  private Optional<H> locate(Optional<Path> configured, Optional<URI> baseUrl) {
    if (baseUrl.isPresent()) {
      throw Checks.badArgument(
          context.harness() + " is not reached through a server, so baseUrl must be unset.");
    }
    return rules.apply(context, configured);
  }

  private SessionControlException unknown() {
    return Checks.badArgument(
        "The home of %s is not known: set HOME or %s, or configure it."
            .formatted(context.harness(), variable));
  }
}
