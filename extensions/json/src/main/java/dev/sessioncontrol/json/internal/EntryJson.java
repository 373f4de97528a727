package dev.sessioncontrol.json.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;

/** Writes and reads the entries of a conversation, for the wire and for an export. */
public final class EntryJson {
  private EntryJson() {}

  public static JsonMap write(SessionEntry entry) {
    return JsonMap.of("kind", entry.kind().wireName())
        .with("text", entry.text())
        .with("time", entry.time())
        .with("tool", entry.tool())
        .with("call_id", entry.callId())
        .with("model", entry.model())
        .with("tokens", entry.tokens().map(EntryJson::write))
        .with("notice", entry.notice().map(ValueWriter::notice));
  }

  /** Reads an entry. One of a kind that a later release has added is kept, as context. */
  public static SessionEntry read(JsonObject json) {
    SessionEntry.Kind kind =
        json.knownChoice("kind", SessionEntry.Kind.class).orElse(SessionEntry.Kind.CONTEXT);
    return SessionEntry.builder(kind, json.text("text"))
        .time(json.optionalTime("time").orElse(null))
        .tool(json.optionalText("tool").orElse(null))
        .callId(json.optionalText("call_id").orElse(null))
        .model(json.optionalText("model").orElse(null))
        .tokens(json.optionalObject("tokens").map(EntryJson::readTokens).orElse(null))
        .notice(json.optionalObject("notice").map(ValueReader::notice).orElse(null))
        .build();
  }

  static JsonMap write(TokenCounts tokens) {
    return JsonMap.of("input_tokens", tokens.input())
        .with("output_tokens", tokens.output())
        .with("cache_read_tokens", tokens.cacheRead())
        .with("cache_write_tokens", tokens.cacheWrite());
  }

  static TokenCounts readTokens(JsonObject json) {
    return TokenCounts.of(
        json.optionalLong("input_tokens").orElse(null),
        json.optionalLong("output_tokens").orElse(null),
        json.optionalLong("cache_read_tokens").orElse(null),
        json.optionalLong("cache_write_tokens").orElse(null));
  }
}
