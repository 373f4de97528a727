package dev.sessioncontrol.spi;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * The entry point of an adapter, found by {@link ServiceLoader}. It has no state and does no I/O.
 */
public interface HarnessAdapter {
  /** Returns the id of the harness that this adapter serves. It must always be the same. */
  HarnessId id();

  /**
   * Returns the verbs that this adapter knows of, with a door or not. It is asked about no other,
   * so a verb that a later release adds never reaches it. By default they are all but {@code FORK}
   * and {@code RESTORE}.
   *
   * @since 0.2.0
   */
  default Set<SessionVerb> knownVerbs() {
    return Verbs.FIRST;
  }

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

  /**
   * Returns the verbs of which a batch may have several in flight on one store, each on a thread of
   * its own. Core overlaps only attempts whose first snapshots have no conversation in common, so
   * name a verb only if its door changes nothing else. By default the items take turns.
   *
   * @since 0.2.0
   */
  default Set<SessionVerb> overlappingVerbs() {
    return Set.of();
  }

  /** Called once for each {@link SessionControl}. Must do no I/O. */
  Harness open(HarnessContext context);
}
