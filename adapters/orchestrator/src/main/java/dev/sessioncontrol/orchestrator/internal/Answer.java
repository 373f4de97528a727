package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What came back through a door.
 *
 * @param words the orchestrator's own account of what it did
 * @param ended the binding that it says it ended
 */
record Answer(Receipt receipt, @Nullable String words, @Nullable Ended ended) {
  record Ended(Surface surface, String startedAt) {
    boolean is(Binding binding) {
      return surface.equals(binding.surface()) && startedAt.equals(binding.startedAt());
    }
  }

  static Answer of(Receipt receipt) {
    return new Answer(receipt, null, null);
  }

  /**
   * Reads a line as a reply, if it is one.
   *
   * @param failure makes the receipt of an error that may have come after the verb had begun
   */
  static Optional<Answer> parse(String line, Function<String, Receipt> failure) {
    JsonNode reply = Json.parse(line);
    if (!reply.path("ok").isBoolean()) {
      return Optional.empty();
    }
    if (!reply.path("ok").booleanValue()) {
      return Optional.of(of(ofError(reply.path("error").asText(""), failure)));
    }
    String words = Json.text(reply.at("/result/ran"));
    JsonNode binding = reply.at("/result/binding");
    String surface = Json.text(binding.path("surface"));
    return Optional.of(
        new Answer(
            Receipt.ok(),
            words == null ? null : Text.excerpt(words),
            surface == null
                ? null
                : new Ended(new Surface(surface), binding.path("started_at").asText(""))));
  }

  /**
   * The protocol has no error codes, so the refusals that come before the verb are told by text.
   */
  private static Receipt ofError(String error, Function<String, Receipt> failure) {
    String said = "The orchestrator said: " + Text.excerpt(error) + ".";
    if (error.startsWith("no live conversation on") || error.startsWith("unknown profile")) {
      return Receipt.refused(
          Reason.NOT_FOUND,
          said + " It disagrees with its state.db; a daemon reads that only when it starts.");
    }
    if (error.startsWith("unknown operator op")) {
      return Receipt.refused(Reason.DOOR_FAILED, said + " Use a release that has this verb.");
    }
    return failure.apply(said);
  }
}
