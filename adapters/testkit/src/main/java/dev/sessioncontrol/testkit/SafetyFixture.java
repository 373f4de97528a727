package dev.sessioncontrol.testkit;

import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.Map;

/**
 * What the {@link SafetyContract} needs beyond a {@link HarnessFixture}: the adapter itself, and
 * the things that a user or an upgrade does to a store behind the library's back.
 *
 * <p>An adapter's tests implement it. A later release adds only default methods.
 *
 * @since 0.2.0
 */
public interface SafetyFixture extends HarnessFixture {
  /** Returns the adapter under test. */
  HarnessAdapter adapter();

  /** Does as {@link #open()}, with this adapter alone. It is {@link #adapter()}, in a wrapper. */
  SessionControl open(HarnessAdapter adapter);

  @Override
  default SessionControl open() {
    return open(adapter());
  }

  /** Stores a finished turn just as the harness would, and changes nothing that it would not. */
  void addTurn(SessionRef ref, String prompt, String answer) throws Exception;

  /** Pins a conversation as its user would. Needed if rows say whether they are pinned. */
  default void pin(SessionRef ref) throws Exception {
    throw new UnsupportedOperationException("The harness's rows have pins: implement this.");
  }

  /**
   * Leaves the signs of a harness that is running a turn of this conversation, until the fixture is
   * closed. For a harness that leaves none, it does nothing.
   */
  void startUsing(SessionRef ref) throws Exception;

  /**
   * Renames the folder or the database that holds every conversation. Returns false, having done
   * nothing, for a store that is in memory or can only be reached through a server.
   */
  boolean moveStoreAside() throws Exception;

  /**
   * Adds what a later generation of the store would have, and leaves the rest. Returns false,
   * having done nothing, if the harness's files have no version and no sign of one is known.
   */
  boolean upgradeStore() throws Exception;

  /**
   * Returns the ways in which variables other than {@code HOME} can name this store, such as {@code
   * CODEX_HOME} alone. There are none for a store that is in memory or behind a server.
   */
  List<Map<String, String>> homeVariables() throws Exception;

  /**
   * Returns the same change as it would be asked for through other doors to this store, such as
   * with a {@code baseUrl}. Batches and connections are tried anyway.
   */
  default List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation)
      throws Exception {
    return List.of();
  }

  /**
   * Removes a conversation as its user would. The {@link CopyContract} needs it if the harness has
   * a door for restore, and none for delete.
   */
  default void remove(SessionRef ref) throws Exception {
    throw new UnsupportedOperationException("The harness has no door for delete: implement this.");
  }

  /** Returns a connection for a {@code LIVE} door. */
  default SessionConnection connection(SessionControl control, SessionRef ref) throws Exception {
    return control.connect(ref);
  }

  /**
   * Returns whether the model would still be given a prompt of {@link #addTurn}. Needed if the
   * harness resets a conversation by its id.
   */
  default boolean remembers(SessionRef ref, String prompt) throws Exception {
    throw new UnsupportedOperationException("The harness has a door for reset: implement this.");
  }
}
