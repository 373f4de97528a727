package dev.sessioncontrol.nativestore.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.Tokens;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.time.Instant;
import java.util.List;

/**
 * Reads the calls of a model that supercode has noted. Its usage log holds only the latest run, and
 * is copied into a fork. Its journal, if that is turned on, has the same records for every run.
 */
final class UsageLogs {
  private static final MarkedLines LINES =
      new MarkedLines(
          List.of("\"prompt_tokens\""),
          """
          op record turn model served_model timestamp_ms prompt_tokens completion_tokens
          cached_tokens cost_usd
          """);

  private static final int LARGEST_FORK_NOTE = 64 * 1024;

  private UsageLogs() {}

  static void read(Family family, UsageCollector usage, Scan scan) {
    long forkedAt =
        family
            .readMember(Layout.FORK_NOTE, file -> StoreFiles.readJson(file, LARGEST_FORK_NOTE))
            .map(note -> note.path("timestamp_ms").asLong())
            .orElse(0L);
    for (String suffix : List.of(Layout.JOURNAL, Layout.USAGE_LOG)) {
      family.readMember(
          suffix,
          file -> {
            LINES.read(
                file,
                usage,
                scan,
                line -> {
                  JsonNode record =
                      line.path("op").asText().equals("usage") ? line.path("record") : line;
                  usage.call(call(record, family.name(), forkedAt));
                });
            return true;
          });
    }
  }

  /** A record has no id, so it goes by its millisecond, its number in the run and its tokens. */
  private static ModelCall call(JsonNode record, String conversation, long forkedAt) {
    long millis = record.path("timestamp_ms").asLong();
    Tokens tokens =
        Tokens.of(
            record.path("prompt_tokens"),
            record.path("completion_tokens"),
            record.path("cached_tokens"),
            MissingNode.getInstance());
    return ModelCall.builder()
        .id(
            (millis > 0 ? millis : conversation)
                + " "
                + record.path("turn").asLong()
                + " "
                + tokens)
        .copied(millis < forkedAt)
        .time(millis > 0 ? Instant.ofEpochMilli(millis) : null)
        .model(Json.text(record.path(record.hasNonNull("served_model") ? "served_model" : "model")))
        .tokens(tokens.lessCachedInput().counts())
        .cost(Json.amount(record.path("cost_usd")))
        .build();
  }
}
