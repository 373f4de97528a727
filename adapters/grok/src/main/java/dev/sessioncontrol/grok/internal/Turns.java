package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks back through a log for the prompt that starts a turn, and remembers what it found. */
final class Turns {
  private static final long NO_NUMBER = -1;
  private static final long NO_PROMPT = -2;
  private static final Set<String> KEYS =
      Set.of(
          "params",
          "update",
          "sessionUpdate",
          "_meta",
          "promptIndex",
          "modelId",
          "hostTurn",
          "target_prompt_index");

  private final JsonLines lines;

  /** Where each rewind leads, by its marker's offset, in a log whose prompts have no numbers. */
  private @Nullable Map<Long, Long> countedRewinds;

  /** The stretch of the log in which the model was last looked up, and that model. */
  private Line stretch = new Line(0, 0);

  private @Nullable String model;

  Turns(JsonLines lines) {
    this.lines = lines;
  }

  /** Returns the model that the last prompt before an offset went to. */
  @Nullable String modelAt(long offset, Deadline deadline) throws IOException {
    long at = offset;
    while (at < stretch.start() || at > stretch.end()) {
      Line line = lines.lineBefore(at);
      at = line == null ? 0 : line.start();
      String named = line == null ? null : Json.text(read(line, deadline).at("/_meta/modelId"));
      if (named != null || line == null) {
        // Only what follows the prompt's line is in its turn.
        stretch = new Line(line == null ? 0 : line.end(), offset);
        model = named;
        return model;
      }
    }
    stretch = new Line(stretch.start(), Math.max(offset, stretch.end()));
    return model;
  }

  /** Returns where the turns start that a rewind dropped, or its own start if there are none. */
  long startOfDropped(Line marker, long target, Deadline deadline) throws IOException {
    Long counted = countedRewinds(deadline).get(marker.start());
    if (counted != null) {
      return counted;
    }
    long start = marker.start();
    boolean reached = false;
    for (Line line = lines.lineBefore(start); line != null; line = lines.lineBefore(line.start())) {
      JsonNode update = read(line, deadline);
      long index = index(update);
      // A prompt has a line for each of its parts.
      boolean isKept = reached ? index != target : index >= 0 && index < target;
      if (isKept || (is(Updates.REWIND, update) && target(update) <= target)) {
        break;
      }
      if (index >= target) {
        start = line.start();
        reached = index == target;
      }
    }
    return start;
  }

  static long target(JsonNode rewind) {
    return rewind.path("target_prompt_index").asLong(Long.MAX_VALUE);
  }

  /** Older releases do not number prompts, so a log that one of them began is counted through. */
  private Map<Long, Long> countedRewinds(Deadline deadline) throws IOException {
    if (countedRewinds != null) {
      return countedRewinds;
    }
    Map<Long, Long> rewinds = new HashMap<>();
    List<Long> starts = new ArrayList<>();
    long running = NO_PROMPT;
    long firstNumbered = Long.MAX_VALUE;
    for (Line line = lines.lineAt(0); line != null; line = lines.lineAt(line.end())) {
      JsonNode update = read(line, deadline);
      long index = index(update);
      if (index >= 0 && starts.isEmpty()) {
        break;
      }
      boolean mayStart = index >= 0 || (index == NO_NUMBER && line.start() < firstNumbered);
      if (index >= 0) {
        firstNumbered = Math.min(firstNumbered, line.start());
      }
      if (mayStart && index != running) {
        starts.add(line.start());
      }
      running = index;
      if (is(Updates.REWIND, update) && target(update) >= 0 && target(update) < starts.size()) {
        List<Long> dropped = starts.subList((int) target(update), starts.size());
        // A prompt that has a number is found by it, which is surer than a count.
        if (dropped.get(0) < firstNumbered) {
          rewinds.put(line.start(), dropped.get(0));
        }
        dropped.clear();
      }
    }
    countedRewinds = rewinds;
    return rewinds;
  }

  /** A command that Grok answers itself is no prompt. */
  static long index(JsonNode update) {
    return is(Updates.PROMPT, update) && !update.at("/_meta/hostTurn").asBoolean()
        ? update.at("/_meta/promptIndex").asLong(NO_NUMBER)
        : NO_PROMPT;
  }

  private static boolean is(String type, JsonNode update) {
    return update.path("sessionUpdate").asText().equals(type);
  }

  /** Returns a prompt or a rewind, and does not parse most other lines. */
  private JsonNode read(Line line, Deadline deadline) throws IOException {
    deadline.check("reading a transcript");
    return lines.contains(line, Updates.PROMPT) || lines.contains(line, Updates.REWIND)
        ? Updates.update(lines.parse(line, KEYS))
        : MissingNode.getInstance();
  }
}
