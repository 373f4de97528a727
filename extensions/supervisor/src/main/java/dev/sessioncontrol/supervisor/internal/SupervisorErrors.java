package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The supervisor's errors. Clients of the {@code mpm} methods match the first three by text. */
final class SupervisorErrors {
  private SupervisorErrors() {}

  static SessionControlException malformedId(String id) {
    return Checks.badArgument("malformed session id: " + Text.oneLine(id, 80));
  }

  static SessionControlException notFound(Object idOrName) {
    return SessionControlException.of(
        Reason.NOT_FOUND, "session not found: " + Text.oneLine(idOrName.toString(), 80));
  }

  static SessionControlException notActive(UUID id, SupervisedSession.Status status) {
    return SessionControlException.of(
        Reason.BLOCKED,
        "session not active: " + id + " (status: " + Names.pascalCase(status) + ")");
  }

  static SessionControlException closed() {
    return SessionControlException.of(Reason.CANCELLED, "The supervisor was closed.");
  }

  static SessionControlException unusable(Path path, String why, @Nullable Throwable cause) {
    return Checks.failure(Reason.STORE_UNREADABLE, "Cannot use " + path + ": " + why + ".", cause);
  }
}
