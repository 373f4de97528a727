package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.codex.internal.Neighbours.Landmark;
import dev.sessioncontrol.codex.internal.RecordEntries.Standing;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Learns what only the records around one can tell: whether it is a repeat, which model made it,
 * and what that call cost. It asks the file, so the answer is the same wherever a page began.
 */
record RecordSetting(Neighbours around, Line line, RolloutRecord record) {
  /**
   * A review's prompt follows the marks of the review and the turn, and in older releases itself.
   */
  private static final int REVIEW_PROMPT_WITHIN = 3;

  private static final int COMPARED = 200;

  StoredRecord.Meaning meaning(TranscriptCollector page) throws IOException {
    boolean whole = page.wants(SessionEntry.Kind.CONTEXT);
    Standing standing = record.isPrompt() ? ofPrompt() : whole ? ofOther() : Standing.USUAL;
    if (!whole || standing != Standing.USUAL || !RecordEntries.isMadeByModel(record)) {
      return json -> RecordEntries.of(new RolloutRecord(json), standing).toList();
    }
    RolloutRecord call = record.type().equals("compacted") ? callBefore() : callAfter();
    String model = model(call);
    TokenCounts tokens = call.tokens();
    return json -> RecordEntries.of(new RolloutRecord(json), standing).madeBy(model, tokens);
  }

  /** Codex writes the prompt of a review itself, unless the user gave instructions. */
  private Standing ofPrompt() throws IOException {
    Line earlier = around.before(line);
    for (int back = 0; earlier != null && back < REVIEW_PROMPT_WITHIN; back++) {
      if (around.has(earlier, "\"user_facing_hint\"") && around.at(earlier).startsReview()) {
        if (around.at(around.before(line)).isPrompt()) {
          return Standing.REPEAT;
        }
        boolean custom = around.at(earlier).body().at("/target/type").asText().equals("custom");
        return custom ? Standing.USUAL : Standing.INJECTED;
      }
      earlier = around.before(earlier);
    }
    return Standing.USUAL;
  }

  private Standing ofOther() throws IOException {
    if (record.isBare()) {
      return Standing.USUAL;
    }
    if (record.role().equals("assistant")) {
      // An answer that is outside every turn came from a client.
      Line event = around.nearest(Landmark.EVENT, line);
      return event == null || around.at(event).endsTurn() ? Standing.INJECTED : Standing.USUAL;
    }
    boolean repeat =
        record.role().equals("user")
            ? repeats(around.after(line)) || repeats(around.before(line))
            : record.event().equals("turn_aborted")
                && !record.body().hasNonNull("error")
                && around.has(around.before(line), "\"<turn_aborted>");
    return repeat ? Standing.REPEAT : Standing.USUAL;
  }

  /** Returns whether this message is the model's copy of the prompt on another line. */
  private boolean repeats(@Nullable Line other) throws IOException {
    RolloutRecord prompt = around.at(other);
    if (!prompt.isPrompt()) {
      return false;
    }
    JsonNode content = record.body().path("content");
    String said = prompt.said();
    if (said.isBlank()) {
      return content.valueStream().anyMatch(part -> !part.has("text"));
    }
    // Each joins its parts in its own way, and a long text may be cut.
    String start = said.substring(0, Math.min(said.length(), COMPARED));
    return content
        .valueStream()
        .map(part -> part.path("text").asText(""))
        .anyMatch(text -> text.startsWith(start) || (!text.isBlank() && said.startsWith(text)));
  }

  /** Returns the report of the call that made this record, if the call made nothing after it. */
  private RolloutRecord callAfter() throws IOException {
    for (Line next = around.after(line); next != null; next = around.after(next)) {
      RolloutRecord other = around.at(next);
      if (reportsCall(next)) {
        return other;
      }
      if (partsCalls(other)) {
        break;
      }
    }
    return RolloutRecord.NONE;
  }

  /**
   * A compaction is stored after its call's report. One that the entry before it has is not its.
   */
  private RolloutRecord callBefore() throws IOException {
    RolloutRecord report = RolloutRecord.NONE;
    for (Line next = around.before(line); next != null; next = around.before(next)) {
      RolloutRecord other = around.at(next);
      if (partsCalls(other)) {
        return other.startsTurn() || other.isPrompt() ? report : RolloutRecord.NONE;
      }
      if (reportsCall(next)) {
        if (report.json().isObject()) {
          break;
        }
        report = other;
      }
    }
    return report;
  }

  private static boolean partsCalls(RolloutRecord other) {
    return other.startsTurn() || other.isPrompt() || RecordEntries.isMadeByModel(other);
  }

  private boolean reportsCall(Line candidate) throws IOException {
    RolloutRecord other = around.at(candidate);
    return other.countsTokens()
        ? !other.repeats(around.at(around.nearest(Landmark.REPORT, candidate)))
        : other.isUsage();
  }

  private @Nullable String model(RolloutRecord call) throws IOException {
    String named = Json.text(call.body().path("model"));
    return named != null
        ? named
        : Json.text(around.at(around.nearest(Landmark.TURN_CONTEXT, line)).body().path("model"));
  }
}
