package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.supervisor.SupervisedSession;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A session in the registry.
 *
 * @param pane where it was launched or found; a session that was only registered has just its name
 */
record Registered(SupervisedSession session, @Nullable PaneRef pane) {
  /**
   * Returns whether discovery found it in a pane. Only such a session has a pane and no project.
   */
  boolean wasAdopted() {
    return pane != null && session.project().isEmpty();
  }

  SupervisedSession.Builder stopped() {
    return session.toBuilder().status(SupervisedSession.Status.STOPPED).activeDelegations(0);
  }

  UUID id() {
    return session.id();
  }
}
