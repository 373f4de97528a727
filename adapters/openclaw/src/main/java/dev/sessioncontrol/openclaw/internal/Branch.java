package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks the branch that a conversation goes on with out of its events, newest first. As in pi, each
 * event names its parent. OpenClaw adds events that stand aside, and {@code leaf} events, which
 * move the end of the branch. Where a parent is missing or stands aside, the branch goes on with
 * whatever was its end at the time.
 */
final class Branch {
  /** Looks among the events that have not been shown yet. */
  interface Older {
    boolean has(String id) throws IOException;
  }

  /** An event of another type never ends a branch. */
  private static final Set<String> ON_A_BRANCH =
      Set.of(
          "message",
          "thinking_level_change",
          "model_change",
          "compaction",
          "reset",
          "branch_summary",
          "custom",
          "custom_message",
          "label",
          "session_info");

  /** The id of the next event of the branch, or null for the next that can end one. */
  private @Nullable String wanted;

  private boolean wantedIsThere;
  private boolean ended;

  /** Returns whether an event is on the branch. */
  boolean takes(JsonNode event, Older older) throws IOException {
    String type = event.path("type").asText();
    boolean leaf = type.equals("leaf");
    if (wanted != null
        && !wanted.equals(event.path("id").asText())
        && !(leaf && wanted.equals(event.path("appendParentId").asText()))) {
      wantedIsThere = wantedIsThere || older.has(wanted);
      if (wantedIsThere) {
        return false;
      }
    }
    boolean aside = event.path("appendMode").asText().equals("side");
    boolean taken = ON_A_BRANCH.contains(type) && !aside;
    wanted = null;
    wantedIsThere = false;
    if (taken || leaf) {
      JsonNode next = event.path(leaf ? "targetId" : "parentId");
      wanted = Json.text(next);
      ended = next.isNull() || Messages.isReset(event);
    }
    // A message in an event of an unknown type is named, though it does not steer the branch.
    return taken || (!aside && event.path("message").has("role"));
  }

  /** Returns whether the branch's first event, or its latest reset, has been shown. */
  boolean hasEnded() {
    return ended;
  }
}
