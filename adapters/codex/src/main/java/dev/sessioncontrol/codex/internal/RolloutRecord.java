package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One line of a rollout. Most things are stored twice: as an event, which is what Codex showed, and
 * as a response item, which is what the model is sent. A newer rollout's events hold typed items.
 */
record RolloutRecord(JsonNode json) {
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          type timestamp ordinal payload item message role content text summary summary_text name
          namespace id call_id turn_id input output revised_prompt images local_images file_ids audio
          local_audio error reason target user_facing_hint num_turns model usage info
          last_token_usage total_token_usage input_tokens cached_input_tokens
          cache_write_input_tokens output_tokens channels voice_transcript
          """,
          "arguments action tools");

  static final RolloutRecord NONE = new RolloutRecord(MissingNode.getInstance());

  private static final Set<String> BARE_TYPES =
      Set.of("message", "reasoning", "function_call", "function_call_output", "local_shell_call");

  /** Returns the line's own type, such as {@code turn_context}. */
  String type() {
    return isBare() ? "response_item" : json.path("type").asText();
  }

  /** The first releases stored response items alone, with nothing around them and no events. */
  boolean isBare() {
    return BARE_TYPES.contains(json.path("type").asText());
  }

  /** Returns the event, its item, or whatever else the line holds. */
  JsonNode body() {
    JsonNode payload = isBare() ? json : json.path("payload");
    return holdsItem() ? payload.path("item") : payload;
  }

  boolean holdsItem() {
    return json.path("payload").path("type").asText().equals("item_completed");
  }

  /** Returns the type of an event or of its item, and nothing for any other line. */
  String event() {
    return type().equals("event_msg") ? body().path("type").asText() : "";
  }

  /** Returns the role of a message to or from the model, and nothing for any other line. */
  String role() {
    return type().equals("response_item") && body().path("type").asText().equals("message")
        ? body().path("role").asText()
        : "";
  }

  /** Returns the text of an event that is a prompt or an answer. */
  String said() {
    return Entries.textOf(body().path(holdsItem() ? "content" : "message"));
  }

  boolean isPrompt() {
    return isEvent("user_message", "UserMessage");
  }

  boolean startsReview() {
    return isEvent("entered_review_mode", "EnteredReviewMode");
  }

  boolean startsTurn() {
    return isEvent("task_started", "turn_started");
  }

  boolean endsTurn() {
    return isEvent("task_complete", "turn_complete") || event().equals("turn_aborted");
  }

  /** Returns whether this is the record of one call's tokens, which older releases lack. */
  boolean isUsage() {
    return type().equals("token_usage_record");
  }

  /** Returns whether this is an event with the thread's tokens so far, and the last call's. */
  boolean isCount() {
    return event().equals("token_count") && body().path("info").has("total_token_usage");
  }

  /** Returns whether this is a count with a call's tokens. An estimate of the context has none. */
  boolean countsTokens() {
    return isCount() && tokens() != null;
  }

  /**
   * Returns whether this count only says again what the usage record or count before it said. One
   * is also written with the same total whenever a limit or the history changes.
   */
  boolean repeats(RolloutRecord previous) {
    return previous.isUsage() || previous.total().equals(total());
  }

  /** Returns the tokens of the call that a usage record or a count reports. */
  @Nullable TokenCounts tokens() {
    JsonNode usage =
        isUsage() ? body().path("usage") : body().path("info").path("last_token_usage");
    return Tokens.of(
            usage.path("input_tokens"),
            usage.path("output_tokens"),
            usage.path("cached_input_tokens"),
            usage.path("cache_write_input_tokens"))
        .lessCachedInput()
        .counts();
  }

  /** Returns the line's number in its thread's history, which is negative in an older rollout. */
  long ordinal() {
    return json.path("ordinal").asLong(-1);
  }

  private JsonNode total() {
    return body().path("info").path("total_token_usage");
  }

  private boolean isEvent(String name, String otherName) {
    String event = event();
    return event.equals(name) || event.equals(otherName);
  }
}
