package dev.sessioncontrol.claudecode.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Picks out of a transcript what the user and the model said to each other. Pure. */
final class Messages {
  static final Set<String> KEYS =
      Set.of(
          ("type timestamp cwd message model content text attachment prompt commandMode origin kind"
                  + " turnOrigin isMeta isSidechain isCompactSummary isVisibleInTranscriptOnly"
                  + " isVirtual textNotTyped")
              .split(" ", -1));
  static final JsonTranscript FORMAT = new JsonTranscript(KEYS, Messages::of);

  // Named one by one, since a person's own prompt may start with a tag too.
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*(<(system-reminder|task-notification|user-prompt-submit-hook"
              + "|command-(name|message|args)|local-command-\\w+|bash-(input|stdout|stderr)"
              + "|ide_(opened_file|selection))>|\\[Request interrupted by user)");

  private Messages() {}

  private static Optional<TranscriptMessage> of(JsonNode record) {
    Instant time = Json.time(record.path("timestamp"));
    if (record.path("type").asText().equals("assistant")) {
      // Claude Code puts its own notices and errors in the mouth of a model of this name.
      boolean said =
          !record.path("isSidechain").asBoolean()
              && !record.at("/message/model").asText().equals("<synthetic>");
      return JsonTranscript.message(
              "assistant", JsonTranscript.text(record.at("/message/content")), time)
          .filter(message -> said);
    }
    String typed =
        Prompts.texts(Prompts.content(record)).stream()
            .filter(text -> !INJECTED.matcher(text).lookingAt())
            .collect(joining("\n"));
    return JsonTranscript.message("user", typed, time);
  }
}
