package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What ran a turn. Each engine keeps its own messages, and has its own undo. */
enum Engine {
  /** Version 1's first, behind {@code /session}. */
  CLASSIC,
  /** Version 1's second, behind {@code /api/session}. */
  API,
  VERSION_2;

  /**
   * Where a session is undone from. What is undone stays in the store until the next prompt.
   *
   * @param part the first undone part of that message, if the earlier ones stay
   */
  record Undo(@Nullable String message, @Nullable String part) {}

  /** Returns whether an undo keeps any of the message that it names. */
  boolean keepsMessageOf(Undo undo) {
    return this == API || (this == CLASSIC && undo.part() != null);
  }

  List<SessionEntry> entries(JsonNode message, Undo undo) {
    return this == CLASSIC ? ClassicEntries.of(message, undo.part()) : ApiEntries.of(message);
  }

  /** Returns whether a message only repeats one of those before it. */
  boolean isRepeat(JsonNode message, MessageCursor older) {
    return this == CLASSIC
        ? ClassicEntries.isRepeat(message, older)
        : ApiEntries.isRepeat(message, older);
  }
}
