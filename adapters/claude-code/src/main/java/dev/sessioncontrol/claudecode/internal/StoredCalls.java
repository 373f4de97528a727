package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the calls of a model from one session's transcript and from its subagents'. Each line of a
 * call repeats its tokens, and a fork keeps its id. Not thread-safe.
 */
final class StoredCalls {
  private static final String COST_STATE = "cost-state";
  private static final MarkedLines LINES =
      new MarkedLines(
          // An answer is marked at both ends, so that one which was cut short is noticed.
          List.of(
              "\"role\":\"assistant\"",
              "output_tokens\"",
              '"' + COST_STATE + '"',
              "compact_boundary\""),
          RecordKeys.of(
              """
              type subtype uuid timestamp isVirtual sessionId requestSessionId forkedFrom startTime
              requestedModel message id model usage input_tokens output_tokens
              cache_read_input_tokens cache_creation_input_tokens
              """,
              "modelUsage"));

  /** For a transcript whose calls and problems are its own conversation's. */
  private static final UsageCollector UNCOUNTED =
      new UsageCollector() {
        @Override
        public void call(ModelCall call) {}

        @Override
        public void bytes(long bytes) {}

        @Override
        public void problem(String message) {}
      };

  private final String session;
  private final UsageCollector usage;
  private final Scan scan;
  private final Map<String, String> modelsByRequested = new HashMap<>();

  StoredCalls(String session, UsageCollector usage, Scan scan) {
    this.session = session;
    this.usage = usage;
    this.scan = scan;
  }

  static List<CostState> costStates(Path file, String session, Scan scan) {
    return new StoredCalls(session, UNCOUNTED, scan).read(file).states();
  }

  /** Offers the tokens of a file's calls, and returns what it says of their cost. */
  Costs read(Path file) {
    Costs costs = new Costs();
    LINES.read(
        file,
        usage,
        scan,
        record -> {
          switch (Link.role(record)) {
            case ANSWER -> answer(record, costs);
            case BOUNDARY -> costs.compaction();
            default -> {
              if (record.path("type").asText().equals(COST_STATE)) {
                costs.state(record);
              }
            }
          }
        });
    return costs;
  }

  /** Returns the name that a model's answers have, which a provider may spell its own way. */
  String answering(String requestedModel) {
    return modelsByRequested.getOrDefault(requestedModel, requestedModel);
  }

  /** The id leaves out the request's, as a side chain may repeat an answer under another. */
  private void answer(JsonNode record, Costs costs) {
    JsonNode message = record.path("message");
    String origin = originOf(record);
    String model = Json.text(message.path("model"));
    String requested = Json.text(record.path("requestedModel"));
    TokenCounts tokens = Messages.tokens(record);
    ModelCall call =
        ModelCall.builder()
            .id(message.path("id").asText(record.path("uuid").asText("")))
            .copied(!origin.equals(session))
            .time(Json.time(record.path("timestamp")))
            .model(model)
            .tokens(tokens)
            .build();
    usage.call(call);
    costs.call(call, origin);
    if (requested != null && model != null && tokens != null) {
      modelsByRequested.put(requested, model);
    }
  }

  /** Returns the session that made a call. A fork names it in each answer that it copies. */
  private String originOf(JsonNode record) {
    String stored = record.path("sessionId").asText(session);
    return record
        .path("requestSessionId")
        .asText(record.path("forkedFrom").path("sessionId").asText(stored));
  }
}
