package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.time.Duration;
import java.time.Instant;

/** Grok's register of the sessions that are open in a terminal. A crash leaves its entry behind. */
final class OpenSessions {
  private static final int LARGEST = 4 * 1024 * 1024;

  /** The system knows a process's start only roughly. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  private OpenSessions() {}

  /** Never answers idle, since not every client of Grok's registers. */
  static Activity activity(GrokHome home, String id) {
    String register =
        StoreFiles.readText(home.folder().resolve("active_sessions.json"), LARGEST).orElse("");
    for (JsonNode entry : Json.parse(register)) {
      if (entry.path("session_id").asText().equals(id) && stillRuns(entry)) {
        return Activity.BUSY;
      }
    }
    return Activity.UNKNOWN;
  }

  /** A process that started after the session was opened has only inherited the number. */
  private static boolean stillRuns(JsonNode entry) {
    Instant opened = Json.time(entry.path("opened_at"));
    long pid = entry.path("pid").asLong();
    return pid > 0
        && ProcessHandle.of(pid)
            .map(process -> process.info().startInstant().orElse(Instant.MIN))
            .filter(started -> opened == null || started.isBefore(opened.plus(SLACK)))
            .isPresent();
  }
}
