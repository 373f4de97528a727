package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Optional;

/** Tells from {@code orchestrator.lock} whether a daemon serves a home. */
final class DaemonLock {
  private static final int MOST_BYTES = 64 * 1024;

  private DaemonLock() {}

  /**
   * Returns the live process that the lock names. As for the orchestrator, a lock that names none
   * is what a crash left behind. One that cannot be read is an error, since it may name one.
   */
  static Optional<Long> holder(OrchestratorHome home) {
    JsonNode lease = StoreFiles.readJson(home.lock(), MOST_BYTES);
    return Optional.of(lease.path("pid"))
        .filter(
            pid -> pid.canConvertToExactIntegral() && pid.canConvertToInt() && pid.intValue() > 0)
        .map(JsonNode::longValue)
        .filter(pid -> RunningProcess.stillRuns(pid, Json.time(lease.path("started_at"))));
  }

  /** Refuses while a daemon is replacing the lock, which may be absent or half written then. */
  static void checkNotBeingTaken(OrchestratorHome home) {
    // This folder exists while a daemon is taking the lock.
    Path guard = home.root().resolve("orchestrator.acquire");
    if (StoreFiles.exists(guard)) {
      throw SessionControlException.of(
          Reason.UNREACHABLE,
          "An orchestrator daemon is starting: try again. If none is, a crash left "
              + guard
              + " behind: remove it.");
    }
  }
}
