package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.opencode.internal.Engine.Undo;
import dev.sessioncontrol.opencode.internal.MessageSource.Place;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.Product.Habit;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the message before which a fork must end. OpenCode's fork knows nothing of an undo, so even
 * a whole one may need that.
 */
final class ForkBoundary {
  private final Product product;
  private final ForkSource source;
  private @Nullable String firstLeftOut;
  private boolean isAbridged;

  private ForkBoundary(Product product, ForkSource source) {
    this.product = product;
    this.source = source;
  }

  /** Refuses a fork that OpenCode cannot make. */
  static ForkBoundary find(SessionStore store, ForkSource source, Deadline deadline) {
    String id = source.row().ref().id();
    source.requireWholeTurns();
    if (store.lastTurn(id, deadline).hasSecondEngine()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Session %s has turns that were made behind /api, and %s forks no such turn. Export it, or fork it into another harness."
              .formatted(id, Generation.first(store.product())));
    }
    if (store.product().has(Habit.FORKS_SUBAGENTS)) {
      checkNamesNoSession(store, source, deadline);
    }
    ForkBoundary cut = new ForkBoundary(store.product(), source);
    TranscriptCollector page = new TranscriptCollector(null, 1);
    try (StoredConversation conversation = store.conversation(id, deadline)) {
      conversation.look(page, deadline, (engines, undo) -> cut.walk(engines.get(0), undo, page));
    }
    return cut;
  }

  /** A message that names the source or a subagent would say something else in the fork. */
  private static void checkNamesNoSession(
      SessionStore store, ForkSource source, Deadline deadline) {
    String id = source.row().ref().id();
    List<String> replaced = new ArrayList<>(List.of(id));
    replaced.addAll(
        Refs.descendants(
            id,
            parent -> store.childrenOf(parent, deadline).stream().map(StoredSession::id).toList()));
    try (Stream<SessionEntry> messages = source.messages()) {
      if (messages.anyMatch(message -> replaced.stream().anyMatch(message.text()::contains))) {
        throw SessionControlException.of(
            Reason.NO_DOOR,
            "A message of %s has the id of that session or of a subagent, which %s's fork would rewrite. Fork up to an earlier turn, or into another harness."
                .formatted(id, store.product()));
      }
    }
  }

  /** Returns the id of the first stored message that is left out, if any is. */
  Optional<String> firstLeftOut() {
    return Optional.ofNullable(firstLeftOut);
  }

  /** Returns whether OpenCode will leave out an earlier answer, which was never finished. */
  boolean isAbridged() {
    return isAbridged;
  }

  private void walk(MessageSource messages, Undo undo, TranscriptCollector page) {
    Engine engine = messages.engine();
    MessageCursor cursor = new MessageCursor(messages, page);
    Optional.ofNullable(undo.message()).flatMap(messages::placeOf).ifPresent(cursor::seek);
    if (cursor.isAtEnd()) {
      cursor.seek(new Place(MessageSource.NEWEST, ""));
    } else if (engine.keepsMessageOf(undo)) {
      Checks.require(
          source.promptsLeftOut() > 0,
          "The session is undone from the middle of a message, where %s cannot fork it. Fork up to an earlier turn, or redo that one."
              .formatted(product));
    } else {
      firstLeftOut = cursor.message().id();
      cursor.advance();
    }
    for (int prompts = source.promptsLeftOut(); prompts > 0; ) {
      if (cursor.isAtEnd()) {
        throw SessionControlException.of(
            Reason.STALE, "The session changed while it was being read. Try again.");
      }
      firstLeftOut = cursor.message().id();
      JsonNode message = cursor.preview();
      boolean isRepeat = engine.isRepeat(message, cursor.advance());
      if (!isRepeat && has(engine.entries(message, undo), SessionEntry.Kind.USER::equals)) {
        prompts--;
      }
    }
    if (engine == Engine.VERSION_2) {
      lookForUnfinished(cursor);
    }
  }

  /** Version 2 forks no answer that is running, or that a crash has left so. */
  private void lookForUnfinished(MessageCursor cursor) {
    boolean isLast = true;
    for (; !cursor.isAtEnd() && !isAbridged; cursor.advance()) {
      JsonNode message = cursor.preview();
      if (has(ApiEntries.of(message), SessionEntry.Kind::isMessage)) {
        isAbridged =
            message.path("type").asText().equals("assistant")
                && !message.path("time").has("completed");
        Checks.require(
            !isAbridged || !isLast,
            "The last answer is unfinished, and OpenCode 2 would leave it out. Wait for it, or fork"
                + " up to an earlier turn.");
        isLast = false;
      }
    }
  }

  private static boolean has(List<SessionEntry> entries, Predicate<SessionEntry.Kind> kind) {
    return entries.stream().anyMatch(entry -> kind.test(entry.kind()) && !entry.text().isBlank());
  }
}
