package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Forks a session through OpenCode's route. That takes no title, so one is a second request.
 *
 * @param doors gives the door that sends a request to the store's server
 */
record ForkDoor(Door fork, Optional<String> title, Routes routes, Function<HttpCall, Door> doors)
    implements Door {
  @Override
  public String ran() {
    return fork.ran() + (title.isPresent() ? ", and then a rename of the fork" : "");
  }

  /** Version 1 copies a message at a time, and no repeat finishes that, so it is never cut off. */
  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    Receipt forked = fork.open(() -> true, deadline);
    SessionRef made = forked.created().orElse(null);
    return made == null || title.isEmpty()
        ? forked
        : doors.apply(routes.rename(made.id(), title.get())).open(halfway, deadline).creating(made);
  }
}
