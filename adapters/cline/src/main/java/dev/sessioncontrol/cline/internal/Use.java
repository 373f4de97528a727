package dev.sessioncontrol.cline.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether a session is open, which Cline's own delete does not ask. */
final class Use {

  private static final Set<String> NOT_ENDED = Set.of("running", "pending", "idle");

  private Use() {}

  /** Never answers idle: a process that resumes a session does not note itself anywhere. */
  static Activity of(Session session) {
    boolean isHeldByItsMaker =
        NOT_ENDED.contains(session.get("status").asText())
            && RunningProcess.stillRuns(session.get("pid").asLong(), notedAt(session));
    return isHeldByItsMaker || RunningProcess.all().anyMatch(other -> resumes(other, session.id()))
        ? Activity.BUSY
        : Activity.UNKNOWN;
  }

  private static @Nullable Instant notedAt(Session session) {
    return Json.time(session.get(session.hasRow() ? "updated_at" : "started_at"));
  }

  private static boolean resumes(RunningProcess process, String id) {
    List<String> words = process.info().arguments().map(List::of).orElse(List.of());
    return words.contains("--id=" + id)
        || Collections.indexOfSubList(words, List.of("--id", id)) >= 0;
  }
}
