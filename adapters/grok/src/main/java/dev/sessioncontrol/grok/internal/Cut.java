package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the turn at which a fork ends. Grok goes by its own numbers of turns, which count hidden
 * prompts, and leave out interjections and the commands that it answers itself.
 */
final class Cut {
  private static final String WAY_OUT = " Fork it at another message, or whole.";

  private final JsonLines lines;
  private final Turns turns;
  private final Deadline deadline;

  /** The log has been read back to here. */
  private long offset;

  private Cut(JsonLines lines, Deadline deadline) {
    this.lines = lines;
    this.turns = new Turns(lines);
    this.deadline = deadline;
    this.offset = lines.size();
  }

  /**
   * Returns the number of the last turn to keep, so that so many prompts are left out.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if Grok cannot cut there
   */
  static long lastTurn(Path folder, int promptsLeftOut, Deadline deadline) {
    return JsonLines.readIfPresent(
            folder.resolve(GrokTranscript.FILE),
            lines -> new Cut(lines, deadline).lastTurn(promptsLeftOut))
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "Grok cuts only between two turns that its log numbers, and the next message"
                        + " starts none."
                        + WAY_OUT));
  }

  private Optional<Long> lastTurn(int promptsLeftOut) throws IOException {
    long firstLeftOut = -1;
    long prompts = 0;
    for (JsonNode record = previous(); record != null; record = previous()) {
      long turn = Turns.index(Updates.update(record));
      long typed = promptsIn(record);
      if (prompts < promptsLeftOut) {
        // Grok would cut the log, and still give the model the summary of what came later.
        Checks.require(
            !Updates.type(record).equals(Updates.COMPACTION),
            "Grok cannot cut before a compaction, which has replaced what the model knew there."
                + WAY_OUT);
        prompts += typed;
        firstLeftOut = turn;
      } else if (typed > 0) {
        boolean startsTurn = prompts == promptsLeftOut && firstLeftOut > 0 && turn < firstLeftOut;
        return startsTurn ? Optional.of(firstLeftOut - 1) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /** Returns the next older record that no rewind has dropped. */
  private @Nullable JsonNode previous() throws IOException {
    for (Line line = lines.lineBefore(offset); line != null; line = lines.lineBefore(offset)) {
      deadline.check("looking for the cut");
      JsonNode record = lines.parse(line, Updates.KEYS.named());
      if (!Updates.type(record).equals(Updates.REWIND)) {
        offset = line.start();
        return record;
      }
      offset = turns.startOfDropped(line, Turns.target(Updates.update(record)), deadline);
    }
    return null;
  }

  private static long promptsIn(JsonNode record) {
    return Updates.entries(record).toList().stream()
        .filter(entry -> entry.kind() == SessionEntry.Kind.USER)
        .count();
  }
}
