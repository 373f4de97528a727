package dev.sessioncontrol.codex.internal;

/**
 * Tells which records a rollback undid, when shown them newest first. Before there were reverts,
 * undone turns stayed in the file, followed by their number. They are counted as Codex's own reader
 * counts them: by their marked starts, and by their prompts where there are no marks.
 */
final class UndoneTurns {
  private long left;
  private boolean inMarkedTurn;
  private boolean beforeUndonePrompt;

  boolean covers(RolloutRecord record) {
    if (beforeUndonePrompt) {
      beforeUndonePrompt = leadsUpToPrompt(record);
      if (beforeUndonePrompt || record.startsTurn()) {
        return true;
      }
    }
    if (record.event().equals("thread_rolled_back")) {
      left += Math.max(0, record.body().path("num_turns").asInt());
    }
    if (left == 0) {
      return false;
    }
    if (record.endsTurn()) {
      inMarkedTurn = record.body().hasNonNull("turn_id");
    } else if (record.startsTurn()) {
      inMarkedTurn = false;
      left--;
    } else if (!inMarkedTurn && (record.isPrompt() || record.startsReview())) {
      beforeUndonePrompt = true;
      left--;
    }
    return true;
  }

  private static boolean leadsUpToPrompt(RolloutRecord record) {
    return switch (record.type()) {
      case "turn_context", "world_state" -> true;
      case "response_item" -> record.role().equals("user") || record.role().equals("developer");
      default -> record.event().equals("thread_settings_applied");
    };
  }
}
