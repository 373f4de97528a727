package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.content.StoredText;
import java.util.List;

/** A conversation's file, for a search or a count of usage. */
final class ChatContent extends FileContent {
  private static final String RESPONSE = "qwen-code.api_response";
  private static final MarkedLines RESPONSES =
      new MarkedLines(
          List.of(RESPONSE),
          """
          uuid timestamp forkedFrom systemPayload uiEvent event.name model input_token_count
          output_token_count cached_content_token_count thoughts_token_count total_token_count
          """);

  ChatContent(Chat chat) {
    super(chat.file(), chat.attributes(), StoredText.PLAIN);
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return Records.open(file);
  }

  /** Unlike the answers, these events also cover subagents, compactions and memory. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    RESPONSES.read(
        file,
        usage,
        scan,
        record -> {
          JsonNode event = record.at("/systemPayload/uiEvent");
          if (event.path("event.name").asText().equals(RESPONSE)) {
            usage.call(
                ModelCall.builder()
                    .id(Json.text(record.path("uuid")))
                    .copied(record.has("forkedFrom"))
                    .time(Json.time(record.path("timestamp")))
                    .model(Json.text(event.path("model")))
                    .tokens(
                        Records.tokens(
                            event.path("input_token_count"),
                            event.path("output_token_count"),
                            event.path("cached_content_token_count"),
                            event.path("thoughts_token_count"),
                            event.path("total_token_count")))
                    .build());
          }
        });
  }
}
