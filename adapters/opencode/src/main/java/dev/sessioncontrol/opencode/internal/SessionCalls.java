package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.Remainder;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Makes the calls of a model from a session's messages, which it takes in any order. */
final class SessionCalls {
  /** Version 2 numbers the messages that it copies into a fork. */
  private static final Pattern COPY_BY_VERSION_2 = Pattern.compile("msg_.+_\\d+");

  private final Generation generation;
  private final UsageCollector usage;
  private final Instant created;
  private final Remainder unlisted;

  /** The source's totals have every call that was copied, also one that it has since undone. */
  private final boolean sourceCountsCopies;

  private boolean totalsHoldCopies;

  /**
   * Starts on a session.
   *
   * @param session its own record, as the routes give it
   * @param exists tells whether the store has the session with an id
   */
  SessionCalls(
      Generation generation, JsonNode session, Predicate<String> exists, UsageCollector usage) {
    this.generation = generation;
    this.usage = usage;
    this.created = Instant.ofEpochMilli(session.at("/time/created").asLong());
    this.unlisted = new Remainder(figures(session).build());
    this.sourceCountsCopies =
        Optional.ofNullable(Json.text(session.at("/fork/sessionID"))).filter(exists).isPresent();
  }

  /** Takes a message in the shape of its engine's route. Only its figures are needed. */
  void add(Engine engine, String id, JsonNode message) {
    if (engine != Engine.CLASSIC) {
      add(id, message, message.at("/model/id"), List.of(message));
      return;
    }
    // A message of several steps has the tokens of its last alone.
    JsonNode info = message.path("info");
    List<JsonNode> steps =
        message.path("parts").valueStream().filter(ClassicEntries::endsAStep).toList();
    add(id, info, info.path("modelID"), steps.isEmpty() ? List.of(ownFigures(info)) : steps);
  }

  /**
   * Where a message has the cost of its subagents, it has none of its own until a step has ended.
   */
  private JsonNode ownFigures(JsonNode info) {
    return generation.product().has(Habit.ADDS_UP_COSTS)
        ? Json.object().set("tokens", info.path("tokens"))
        : info;
  }

  /**
   * Adds what only version 2's totals have: titles, turns whose undo is final, and compactions from
   * before the upgrade. Version 1's totals have no more than its messages.
   */
  void finish() {
    if (generation.engine() == Engine.VERSION_2 && !totalsHoldCopies) {
      usage.call(unlisted.toCall(created));
    }
  }

  private void add(String id, JsonNode message, JsonNode model, List<JsonNode> steps) {
    Instant time = Json.time(message.at("/time/created"));
    boolean byVersion2 = COPY_BY_VERSION_2.matcher(id).matches();
    boolean copied = byVersion2 || (time != null && time.isBefore(created));
    if (byVersion2 && sourceCountsCopies) {
      return;
    }

    for (int step = 0; step < steps.size(); step++) {
      ModelCall.Builder builder =
          figures(steps.get(step)).copied(copied).time(time).model(Json.text(model));
      ModelCall call = builder.build();
      usage.call(builder.id(time == null ? null : sharedId(time, step, call)).build());
      if (!copied) {
        unlisted.subtract(call);
      } else if (!byVersion2 && call.tokens().isPresent()) {
        // Version 1 starts a fork's totals at those of its copies, and an upgrade keeps them.
        totalsHoldCopies = true;
      }
    }
  }

  /**
   * A fork gives messages and parts new ids, and an upgrade gives its copies new times of
   * completion. All else stays.
   */
  private static String sharedId(Instant time, int step, ModelCall call) {
    TokenCounts tokens = call.tokens().orElseGet(() -> TokenCounts.of(null, null, null, null));
    return time.toEpochMilli()
        + " "
        + call.model().orElse("")
        + List.of(
            step,
            tokens.input().orElse(0),
            tokens.output().orElse(0),
            tokens.cacheRead().orElse(0),
            tokens.cacheWrite().orElse(0));
  }

  /** OpenCode stores a cost of 0 for a model whose price it does not know. */
  private static ModelCall.Builder figures(JsonNode holder) {
    BigDecimal cost = Json.amount(holder.path("cost"));
    return ModelCall.builder()
        .tokens(MessageFields.tokens(holder))
        .cost(cost == null || cost.signum() == 0 ? null : cost);
  }
}
