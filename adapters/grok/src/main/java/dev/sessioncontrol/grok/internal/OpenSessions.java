package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;

/** Grok's register of the sessions that are open in a terminal. A crash leaves its entry behind. */
final class OpenSessions {
  private static final int LARGEST = 4 * 1024 * 1024;

  private OpenSessions() {}

  /**
   * Never answers idle, since not every client of Grok's registers, and an entry does not name its
   * machine.
   */
  static Activity activity(GrokHome home, String id) {
    String register =
        StoreFiles.readText(home.folder().resolve("active_sessions.json"), LARGEST).orElse("");
    for (JsonNode entry : Json.parse(register)) {
      if (entry.path("session_id").asText().equals(id)
          && RunningProcess.stillRuns(
              entry.path("pid").asLong(), Json.time(entry.path("opened_at")))) {
        return Activity.BUSY;
      }
    }
    return Activity.UNKNOWN;
  }
}
