package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One conversation on a surface, as the store has it.
 *
 * @param startedAt kept as text, since a reply names its binding by this very text
 * @param end when and why it ended, unless it is live
 */
record Binding(
    SessionRef ref,
    Surface surface,
    @Nullable SessionRef worker,
    String startedAt,
    @Nullable String lastActivityAt,
    @Nullable End end) {

  record End(String at, String reason) {
    static @Nullable End of(@Nullable String at, @Nullable String reason) {
      return at == null ? null : new End(at, requireNonNullElse(reason, "no reason given"));
    }
  }

  /** Returns the worker's conversation, once it has reported one and if a reference can name it. */
  static @Nullable SessionRef worker(@Nullable String harness, @Nullable String session) {
    try {
      return harness == null || session == null
          ? null
          : SessionRef.of(HarnessId.of(harness), session);
    } catch (SessionControlException e) {
      return null;
    }
  }

  boolean isLive() {
    return end == null;
  }

  /** Returns whether a reply would name this binding and the other alike. */
  boolean startedAs(Binding other) {
    return surface.equals(other.surface) && startedAt.equals(other.startedAt);
  }

  boolean wasEndedBy(SessionVerb verb) {
    return end != null && end.reason().equals(verb.wireName());
  }

  String state() {
    return end == null ? "live" : Text.excerpt("ended (" + end.reason() + ") at " + end.at());
  }

  /** An ended binding is history, which is what a row's archived flag stands for. */
  SessionRow row() {
    Optional<Instant> started = time(startedAt);
    return SessionRow.builder(ref, time(lastActivityAt).or(() -> started).orElse(Instant.EPOCH))
        .title(surface.key())
        .createdAt(started.orElse(null))
        .archived(!isLive())
        .surface(surface.key())
        .worker(worker)
        .build();
  }

  private static Optional<Instant> time(@Nullable String text) {
    return Optional.ofNullable(text).map(JsonNodeFactory.instance::textNode).map(Json::time);
  }
}
