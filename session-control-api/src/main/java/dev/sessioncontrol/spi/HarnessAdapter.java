package dev.sessioncontrol.spi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import java.util.List;
import java.util.ServiceLoader;

/**
 * The entry point of an adapter, found by {@link ServiceLoader}. It has no state and does no I/O.
 */
public interface HarnessAdapter {
  HarnessId id();

  /**
   * Returns a third party's doors for a verb, best first. Built-in harnesses use the door table.
   */
  default List<SessionDoor> doors(SessionVerb verb) {
    return List.of();
  }

  /** Called once for each {@link SessionControl}. Must do no I/O. */
  Harness open(HarnessContext context);
}
