package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import org.jspecify.annotations.Nullable;

/** How a thread belongs to its parent, which decides what a change of the parent does to it. */
enum Tie {
  /** An agent that the parent started. It goes along. */
  SPAWNED,
  /** A review of the parent's work, or of its requests for approval. It stays. */
  REVIEW,
  /** A fork that Codex shows under its source. It stays, and blocks the source's delete. */
  ATTACHED;

  /** Returns the parent that a thread's {@code source} names, as only a spawned one's does. */
  static @Nullable String spawner(JsonNode source) {
    return Json.text(source.at("/subagent/thread_spawn/parent_thread_id"));
  }
}
