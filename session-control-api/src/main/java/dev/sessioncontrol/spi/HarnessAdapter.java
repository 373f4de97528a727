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
   * Returns the doors for a verb, best first. They win over the library's table, which is used for
   * a built-in harness's verb when this returns none.
   */
  default List<SessionDoor> doors(SessionVerb verb) {
    return List.of();
  }

  /**
   * Returns the versions of the harness that this adapter was tested on, as in {@code 1.19.5}. One
   * that is newer than all of them gets the notice {@code untested_version}.
   *
   * @since 0.2.0
   */
  default List<String> testedVersions() {
    return List.of();
  }

  /** Called once for each {@link SessionControl}. Must do no I/O. */
  Harness open(HarnessContext context);
}
