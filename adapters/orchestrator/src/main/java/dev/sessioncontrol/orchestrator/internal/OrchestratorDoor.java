package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of the two ways to the orchestrator's operator verbs. Both get the same reply. */
abstract class OrchestratorDoor implements Door {
  final OrchestratorHome home;
  private final String name;
  private String words;
  private @Nullable Binding named;

  /** The name ends the narration, in brackets. */
  OrchestratorDoor(String name, OrchestratorHome home, Request request) {
    this.name = name;
    this.home = home;
    this.words = request.op() + " on " + request.surface().key() + " in profile " + home.profile();
  }

  /** Returns what is known of whether a worker is in the middle of a turn. */
  abstract Activity activity();

  /** Returns what could still undo a change that has just been made. */
  Optional<String> caveat() {
    return Optional.empty();
  }

  /** Once a reply has come, this is the orchestrator's own account of what it did. */
  @Override
  public final String ran() {
    return words + " [" + name + "]";
  }

  /** Returns the binding that the reply says has been ended. */
  final Optional<Binding> named() {
    return Optional.ofNullable(named);
  }

  /**
   * Takes a line for the reply, if it is one.
   *
   * @param failure makes the receipt of an error that may have come after the verb had begun
   */
  final Optional<Receipt> accept(String line, Function<String, Receipt> failure) {
    JsonNode reply = Json.parse(line);
    if (!reply.path("ok").isBoolean()) {
      return Optional.empty();
    }
    if (!reply.path("ok").booleanValue()) {
      return Optional.of(ofError(reply.path("error").asText(""), failure));
    }
    words =
        Optional.ofNullable(Json.text(reply.at("/result/ran"))).map(Text::excerpt).orElse(words);
    String key = Json.text(reply.at("/result/binding/surface"));
    if (key != null) {
      Surface surface = new Surface(key);
      String startedAt = reply.at("/result/binding/started_at").asText("");
      SessionRef ref = new BindingIds(home.profile()).next(surface, startedAt);
      named = new Binding(ref, surface, null, startedAt, null, null);
    }
    return Optional.of(Receipt.ok());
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
