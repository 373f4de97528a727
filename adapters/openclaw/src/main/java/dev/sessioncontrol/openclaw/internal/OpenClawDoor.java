package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.Optional;

/** A way to do a verb to a conversation that is there. */
interface OpenClawDoor extends Door {
  /**
   * Takes aim at the conversation that was read, and says whether a turn is running in it.
   *
   * @throws SessionControlException if it is known already that the door will not open
   */
  Activity aim(StoredSession target, Deadline deadline);

  /** Stops the target's turn and waits for that. Returns false if it cannot. */
  boolean stop(StoredSession target, Deadline deadline);

  /** Returns the likely cause if this door says that it has reset, and nothing was. */
  default Optional<String> whyNotReset() {
    return Optional.empty();
  }
}
