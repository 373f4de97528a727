package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a conversation's messages from the newest, without those that later records take back.
 * Gemini CLI only appends: it writes a message again when it grows, and notes a rewind or a
 * removal.
 */
final class StandingMessages {
  /** Takes one message, and returns whether more are wanted. */
  @FunctionalInterface
  interface Visitor {
    boolean visit(Line place, JsonNode preview) throws IOException;
  }

  private static final Set<String> KEYS =
      Stream.concat(Messages.KEYS.stream(), Stream.of("$rewindTo", "$patch", "removeIds"))
          .collect(Collectors.toUnmodifiableSet());

  /** The versions of a message lie within a turn of each other, so few ids need remembering. */
  private static final int MOST_SEEN = 10_000;

  private final Records records;
  private final Visitor visitor;
  private final Deadline deadline;
  private final Set<String> seen = new LinkedHashSet<>();
  private final Set<String> removed = new HashSet<>();
  private @Nullable String rewoundTo;

  private StandingMessages(Records records, Visitor visitor, Deadline deadline) {
    this.records = records;
    this.visitor = visitor;
    this.deadline = deadline;
  }

  /** Walks the file as it was when it had this size. */
  static void walk(Records records, long size, Visitor visitor, Deadline deadline)
      throws IOException {
    StandingMessages walk = new StandingMessages(records, visitor, deadline);
    for (Line line = records.before(size); line != null; line = records.before(line.start())) {
      Optional<MessageList> list = records.listIn(line);
      if (list.isPresent()) {
        list.get().backwards(walk::take, deadline);
        return;
      }
      if (!walk.take(line)) {
        return;
      }
    }
  }

  private boolean take(Line line) throws IOException {
    deadline.check("reading a transcript");
    JsonNode record = records.lines().parse(line, KEYS);
    record.path("$patch").path("removeIds").forEach(id -> removed.add(id.asText()));
    if (rewoundTo == null) {
      rewoundTo = Json.text(record.path("$rewindTo"));
    }
    String id = Json.text(record.path("id"));
    if (id == null) {
      return true;
    }
    boolean wasRemoved = removed.remove(id);
    if (rewoundTo != null && !rewoundTo.equals(id)) {
      if (wasRemoved) {
        remember(id);
      }
      return true;
    }
    boolean stands = remember(id) && !wasRemoved && rewoundTo == null;
    rewoundTo = null;
    return !stands || visitor.visit(line, record);
  }

  /** Returns whether this is the message's last version. */
  private boolean remember(String id) {
    boolean isNew = seen.add(id);
    if (seen.size() > MOST_SEEN) {
      seen.remove(seen.iterator().next());
    }
    return isNew;
  }
}
