package dev.sessioncontrol.supervisor.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.Optional;
import java.util.Set;

/**
 * The part of an agent's report that is stored.
 *
 * @param payload JSON of at most {@link Hooks#LONGEST_PAYLOAD} characters
 */
record HookReport(String paneKey, HookType type, String payload) {
  // Only these keys of Claude Code's are kept. The rest holds prompts, replies and tools' input and
  // output.
  private static final Set<String> CLAUDE_METADATA =
      Set.of(
          "session_id",
          "cwd",
          "transcript_path",
          "source",
          "reason",
          "trigger",
          "tool_name",
          "notification_type",
          "agent_id",
          "agent_type");

  // Field names are not cached: the cache would keep a large report's names in memory after it.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(2 * Hooks.LONGEST_PAYLOAD).build())
          .build();

  /**
   * Reads a report as it arrives, holding little more than what is kept of it. Returns nothing for
   * a malformed one.
   */
  static Optional<HookReport> read(String agent, Reader body) throws IOException {
    try (JsonParser parser = FACTORY.createParser(new ShortStrings(body, Hooks.LONGEST_PAYLOAD))) {
      return new Reading(parser, agent.equals(HarnessId.CLAUDE_CODE.value())).report();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static final class Reading {
    private final JsonParser parser;
    private final boolean metadataOnly;
    private String paneKey = "";
    private String event = "";
    private String eventInPayload = "";
    private String payload = "{}";

    Reading(JsonParser parser, boolean metadataOnly) {
      this.parser = parser;
      this.metadataOnly = metadataOnly;
    }

    Optional<HookReport> report() throws IOException {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        switch (key) {
          case "pane_key" -> paneKey = text();
          case "event" -> event = text();
          case "payload" -> payload = parser.hasToken(JsonToken.VALUE_NULL) ? "{}" : kept();
          default -> {}
        }
        parser.skipChildren();
      }
      return parser.nextToken() != null || paneKey.isBlank()
          ? Optional.empty()
          : HookType.fromWireName(event)
              .or(() -> HookType.fromWireName(eventInPayload))
              .map(type -> new HookReport(paneKey, type, payload));
    }

    private String text() throws IOException {
      return parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : "";
    }

    private String kept() throws IOException {
      StringWriter text = new StringWriter();
      try (JsonGenerator copy = FACTORY.createGenerator(text)) {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
          copyMembers(copy, text);
        } else {
          copyValue(copy, text);
        }
      }
      return hasRoom(text) ? text.toString() : "{\"truncated\":true}";
    }

    private void copyMembers(JsonGenerator copy, StringWriter text) throws IOException {
      copy.writeStartObject();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (key.equals("hook_event_name")) {
          eventInPayload = text();
        }
        if (hasRoom(text) && (!metadataOnly || CLAUDE_METADATA.contains(key))) {
          copy.writeFieldName(key);
          copyValue(copy, text);
        } else {
          parser.skipChildren();
        }
      }
    }

    /** Reads the current value to its end, and copies it for as long as there is room. */
    private void copyValue(JsonGenerator copy, StringWriter text) throws IOException {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (hasRoom(text)) {
          copy.copyCurrentEventExact(parser);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }

    private static boolean hasRoom(StringWriter text) {
      return text.getBuffer().length() <= Hooks.LONGEST_PAYLOAD;
    }
  }
}
