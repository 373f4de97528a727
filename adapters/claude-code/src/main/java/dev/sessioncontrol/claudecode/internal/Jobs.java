package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The background jobs that {@code claude agents} shows, and where they are pinned. */
final class Jobs {
  private final Map<String, Set<Path>> foldersByConversation = new HashMap<>();

  /** Reads every job, as far as they can be read. */
  Jobs(ClaudeCodeHome home) {
    List<Path> jobs = new ArrayList<>();
    StoreErrors.orReport(() -> jobs.addAll(StoreFiles.entries(folder(home))), unread -> {});
    jobs.removeIf(job -> !Files.isDirectory(job));
    jobs.forEach(job -> StoreErrors.orReport(() -> note(job), unread -> {}));
  }

  /** Returns the conversations of the pinned jobs. */
  static PinnedIds pins(ClaudeCodeHome home) {
    Path file = folder(home).resolve("pins.json");
    JsonNode pins = PinnedIds.readFile(file);
    if (pins.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON list of the pinned jobs", null);
    }
    Set<String> ids = new HashSet<>();
    for (JsonNode job : pins) {
      if (job.asText().matches("[\\w-]+")) {
        ids.addAll(conversations(folder(home).resolve(job.asText())));
      }
    }
    return PinnedIds.of(ids);
  }

  /** Returns the folders of the jobs that ran a conversation. */
  Set<Path> of(String id) {
    return foldersByConversation.getOrDefault(id, Set.of());
  }

  private void note(Path job) {
    for (String id : conversations(job)) {
      foldersByConversation.computeIfAbsent(id, key -> new TreeSet<>()).add(job);
    }
  }

  private static List<String> conversations(Path job) {
    JsonNode state = PinnedIds.readFile(job.resolve("state.json"), "sessionId", "resumeSessionId");
    return List.of(state.path("sessionId").asText(), state.path("resumeSessionId").asText());
  }

  private static Path folder(ClaudeCodeHome home) {
    return home.folder().resolve("jobs");
  }
}
