package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.time.Instant;
import java.util.Set;

/** Tells whether a Qwen Code has a conversation open. Its own doors do not ask. */
final class OpenChats {
  /** An entry of the register also has the token of its process's inbox, which is never kept. */
  private static final Set<String> KEYS = Set.of("sessionId", "pid", "startedAt");

  private OpenChats() {}

  /** Never answers idle, since a {@code qwen -p} leaves no sign. */
  static Activity activity(QwenHome home, Chat chat) {
    JsonNode note = chat.terminalNote();
    boolean isOpen =
        RunningProcess.stillRuns(
                note.path("pid").asLong(), Instant.ofEpochSecond(note.path("started_at").asLong()))
            || StoreFiles.entries(home.folder().resolve("sessions")).stream()
                .filter(file -> StoreFiles.name(file).endsWith(".json"))
                .map(file -> Json.parse(StoreFiles.readSettings(file), KEYS::contains))
                .filter(entry -> entry.path("sessionId").asText().equals(chat.id()))
                .anyMatch(
                    entry ->
                        RunningProcess.stillRuns(
                            entry.path("pid").asLong(),
                            Instant.ofEpochMilli(entry.path("startedAt").asLong())));
    return isOpen ? Activity.BUSY : Activity.UNKNOWN;
  }

  /** Refuses a conversation that is open, unless the caller wants to go ahead. */
  static void checkIsClosed(Change<QwenHome> change, Chat chat) {
    if (change.mutation().whenBusy() != WhenBusy.PROCEED
        && activity(change.home(), chat) == Activity.BUSY) {
      throw Refs.blockedBy(
          chat.ref(),
          Reason.IN_USE,
          "A Qwen Code has " + chat.id() + " open. Make the change there, or close it first.");
    }
  }
}
