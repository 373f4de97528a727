package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The background jobs that {@code claude agents} shows, and where they are pinned. */
final class Jobs {
  private static final int LARGEST = 4 * 1024 * 1024;

  private Jobs() {}

  /** Returns the conversations of the pinned jobs. */
  static PinnedIds pins(ClaudeCodeHome home) {
    Path file = folder(home).resolve("pins.json");
    JsonNode pins =
        Json.parse(StoreFiles.readText(file, LARGEST).filter(text -> !text.isBlank()).orElse("[]"));
    if (!pins.isArray()) {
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

  /** Returns the folders of the jobs that ran a conversation, as far as they can be read. */
  static List<Path> of(ClaudeCodeHome home, String id) {
    List<Path> all = new ArrayList<>();
    StoreErrors.orReport(() -> all.addAll(StoreFiles.entries(folder(home))), unread -> {});
    List<Path> own = new ArrayList<>();
    for (Path job : all) {
      StoreErrors.orReport(
          () -> {
            if (Files.isDirectory(job) && conversations(job).contains(id)) {
              own.add(job);
            }
          },
          unread -> {});
    }
    return own;
  }

  private static List<String> conversations(Path job) {
    JsonNode state = Json.parse(StoreFiles.readText(job.resolve("state.json"), LARGEST).orElse(""));
    return List.of(state.path("sessionId").asText(), state.path("resumeSessionId").asText());
  }

  private static Path folder(ClaudeCodeHome home) {
    return home.folder().resolve("jobs");
  }
}
