package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what was said out of a message, as the store or the gateway has it. */
final class Messages {
  /** Reads the events of a stored transcript. */
  static final JsonTranscript EVENTS =
      new JsonTranscript(
          Set.of(
              "type",
              "message",
              "role",
              "content",
              "text",
              "timestamp",
              "display",
              "provenance",
              "kind",
              "sourceTool"),
          event ->
              event.path("type").asText().equals("message")
                  ? read(event.path("message"))
                  : Optional.empty());

  private static final String LABEL = "(?:\u27e6openclaw:ctx\u27e7|\\(untrusted[^)\n]*\\):)\\h*\n";
  private static final Pattern CONTEXT =
      Pattern.compile(
          "(?sm)<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
              + "|^Context:\n<active_memory_plugin>.*?</active_memory_plugin>"
              + "|^(?:Context: \u27e6openclaw:ctx\u27e7$|Untrusted context \\(metadata,).*"
              + ("|^[^\n]{1,200}" + LABEL + "(?:```json\n.*?\n```|.*?\n\n)"));
  private static final Pattern PREFIXES =
      Pattern.compile(
          "\\A(?:\\[[A-Z][a-z]{2} \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d[^\\]\n]*] *)?"
              + "(?:\\[Working directory: [^\n]*]\n+)?");
  private static final Pattern WAKE_UP =
      Pattern.compile("\\[OpenClaw (?:heartbeat poll|exec completion|cron wake|session event)]");
  private static final Pattern DIRECTIVE =
      Pattern.compile("\\[\\[(?:reply_to_current|reply_to:[^\\]\n]*|audio_as_voice)]]");
  private static final Set<String> SILENCE = Set.of("NO_REPLY", "HEARTBEAT_OK");

  private Messages() {}

  /** Returns nothing for a tool's message, and for one that only the model was meant to see. */
  static Optional<TranscriptMessage> read(JsonNode message) {
    if (!message.path("display").asBoolean(true)
        || message.at("/provenance/kind").asText().equals("internal_system")
        || message.at("/provenance/sourceTool").asText().startsWith("subagent_")) {
      return Optional.empty();
    }
    String role = message.path("role").asText();
    String stored = JsonTranscript.text(message.path("content"));
    return JsonTranscript.message(
        role,
        role.equals("user") ? prompt(stored) : answer(stored),
        Json.time(message.path("timestamp")));
  }

  private static String prompt(String stored) {
    String text = without(PREFIXES, without(CONTEXT, without(PREFIXES, stored)));
    return WAKE_UP.matcher(text).lookingAt() ? "" : text;
  }

  private static String answer(String stored) {
    String text = without(DIRECTIVE, stored);
    return SILENCE.contains(text.strip()) ? "" : text;
  }

  private static String without(Pattern injected, String text) {
    String rest = injected.matcher(text).replaceAll("");
    return rest.length() == text.length() ? text : rest.strip();
  }
}
