package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import org.jspecify.annotations.Nullable;

/** Reads what the messages of every engine have in common. */
final class MessageFields {
  /** What is read of a message, and of the answers in which a server wraps messages. */
  static final RecordKeys KEYS =
      RecordKeys.of(
          """
          info parts id type role time created text system synthetic ignored prompt summary finish
          overflow model modelID tokens output reasoning cache read write error data message name
          tool callID state status metadata attachments content files skills mime filename command
          location directory cursor next revert messageID partID completed cost
          """,
          "input structured");

  private static final String DAMAGED = "damaged";

  private MessageFields() {}

  /** Returns what stands in for a message or a part, given words that complete "Passed over". */
  static ObjectNode damaged(String what) {
    return Json.object().put(DAMAGED, what);
  }

  /** Adds that a message or a part is of no known type, or that it is {@link #damaged}. */
  static Entries unknown(JsonNode node, String type, Entries entries) {
    return node.has(DAMAGED)
        ? entries.passedOver(node.path(DAMAGED).asText())
        : entries.unknown(type);
  }

  static void attachment(JsonNode file, Entries entries) {
    String what = file.path("mime").asText().startsWith("image/") ? "image" : "file";
    String name = file.path("filename").asText(file.path("name").asText(""));
    entries.attachment((what + " " + name).strip());
  }

  /** OpenCode counts cached input and reasoning apart. */
  static @Nullable TokenCounts tokens(JsonNode holder) {
    JsonNode tokens = holder.path("tokens");
    return Tokens.of(
            tokens.path("input"),
            tokens.path("output"),
            tokens.at("/cache/read"),
            tokens.at("/cache/write"))
        .plusReasoning(tokens.path("reasoning"))
        .counts();
  }

  /** Joins two texts, either of which may be empty. */
  static String lines(String first, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + "\n" + second;
  }
}
