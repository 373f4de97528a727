package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;

/** Reads where a thread's turns start and end, from the marks in its rollouts. */
record Turns(CodexHome home, String thread, Deadline deadline) {
  /** Returns whether the newest turn has started and not ended. */
  boolean isLastUnfinished() {
    try (CodexTranscript transcript = new CodexTranscript(home, thread, deadline)) {
      return transcript
          .findNewest((record, messages) -> record.startsTurn() || record.endsTurn(), deadline)
          .filter(RolloutRecord::startsTurn)
          .isPresent();
    }
  }

  /**
   * Returns the id of the turn after which so many messages follow.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if no turn ends there
   */
  String lastBefore(int messages) {
    try (CodexTranscript transcript = new CodexTranscript(home, thread, deadline)) {
      return transcript
          .findNewest(new Countdown(messages), deadline)
          .filter(RolloutRecord::endsTurn)
          .map(mark -> Json.text(mark.body().path("turn_id")))
          .orElseThrow(
              () ->
                  Checks.badArgument(
                      "Codex forks whole turns, and has marked no end of a turn at that message."
                          + " Choose another, or fork the whole thread."));
    }
  }

  /**
   * Goes back over the messages that are left out, and stops at the end of the turn before them. It
   * stops at a kept message if that comes first, as it does before a prompt that steered a turn.
   */
  private static final class Countdown implements OpenRollout.Search {
    private int left;

    Countdown(int messages) {
      this.left = messages;
    }

    @Override
    public boolean endsAt(RolloutRecord record, int messages) {
      left -= messages;
      return left < 0 || (left == 0 && record.endsTurn());
    }
  }
}
