package dev.sessioncontrol.goose.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns the messages of another harness into those of goose's export. */
final class ForeignMessages {
  private ForeignMessages() {}

  /** Refuses messages that would not read back as they were given. */
  static void check(ForkSource source, Snapshot.Builder snapshot) {
    checkUnaltered(source);
    refuseAny(source, GooseMessage::passesForOwn, "goose would take it for words of its own");
    try (Stream<SessionEntry> messages = source.messages()) {
      if (messages.limit(1).anyMatch(first -> first.kind() == SessionEntry.Kind.ASSISTANT)) {
        snapshot.notice(
            Notice.NOT_COPIED,
            "The conversation begins with an answer, which goose stores but gives to no model.");
      }
    }
  }

  /** Refuses a message whose text the import would change, wherever it comes from. */
  static void checkUnaltered(ForkSource source) {
    refuseAny(
        source,
        message -> ImportFile.wouldAlter(message.text()),
        "goose's import would alter it, by composing accented letters or dropping Unicode tags");
  }

  /**
   * goose orders messages by their times, so none may be before the last or after the next turn.
   */
  static void write(ForkSource source, OutputStream out) throws IOException {
    long now = Instant.now().getEpochSecond();
    long created = 0;
    String separator = "[";
    try (Stream<SessionEntry> messages = source.messages()) {
      for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); separator = ",\n") {
        SessionEntry entry = each.next();
        long time = entry.time().map(Instant::getEpochSecond).orElse(created > 0 ? created : now);
        created = Math.max(created, Math.min(time, now));
        ObjectNode message =
            Json.object()
                .put("role", entry.kind() == SessionEntry.Kind.USER ? "user" : "assistant")
                .put("created", created)
                .set("metadata", MessageExport.shownToBoth());
        message.putArray("content").addObject().put("type", "text").put("text", entry.text());
        out.write((separator + Json.write(message)).getBytes(UTF_8));
      }
    }
    out.write(']');
  }

  private static void refuseAny(ForkSource source, Predicate<SessionEntry> isUnfit, String why) {
    try (Stream<SessionEntry> messages = source.messages()) {
      Optional<SessionEntry> unfit = messages.filter(isUnfit).findFirst();
      if (unfit.isPresent()) {
        throw Checks.badArgument(
            "The message %s cannot be copied: %s. Fork up to an earlier one."
                .formatted(Text.quoted(Text.oneLine(unfit.get().text(), 60)), why));
      }
    }
  }
}
