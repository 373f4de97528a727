package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Version 2's route for imports. It adds a session in one transaction, and refuses an id in use.
 *
 * @param doors gives the door that sends a request to the store's server
 */
record Importer2(SessionStore store, Function<HttpCall, Door> doors) implements Importer {
  /** They go into one statement, with 7 of the 250,000 values that its SQLite takes for each. */
  private static final int MOST_MESSAGES = 250_000 / 7;

  private static final HttpCall IMPORT =
      HttpCall.of("POST", "api", "experimental", "session", "import");

  /** Says what the import would not bring back of a session, given its own record. */
  static void noteLosses(
      SessionRow row, JsonNode info, OptionalLong messages, PartCollector parts) {
    if (info.has("revert")) {
      parts.notRestored(
          "Session %s comes back without the messages that are undone, so they cannot be redone."
              .formatted(row.ref().id()));
    }
    if (messages.orElse(0) > MOST_MESSAGES) {
      parts.notRestorable(
          "Session %s has more than the %s messages that OpenCode 2 can import. Its backup can be read and exported."
              .formatted(row.ref().id(), MOST_MESSAGES));
    }
  }

  @Override
  public String ran() {
    return doors.apply(IMPORT).ran();
  }

  @Override
  public boolean isUnfinished(KeptSession kept, StoredSession stored, Deadline deadline) {
    return false;
  }

  @Override
  public void check(KeptSession kept, Snapshot.Builder snapshot, Deadline deadline) {
    kept.skim(
        Set.of("id"),
        message -> {
          if (!message.path("id").isTextual()) {
            throw KeptSession.altered(kept.row(), "a message has no id");
          }
        });
  }

  @Override
  public Receipt restore(KeptSession kept, Deadline deadline) {
    ObjectNode info = kept.info().deepCopy();
    JsonNode firstUndone = info.at("/revert/messageID");
    // The import takes neither of these up, and refuses a child whose parent is gone.
    info.remove(List.of("revert", "fork"));
    if (kept.row().parent().filter(it -> store.find(it.id(), deadline).isEmpty()).isPresent()) {
      info.remove("parentID");
    }
    return send(info, kept.folder(), visitor -> live(kept, firstUndone, visitor), deadline);
  }

  @Override
  public void check(ForkSource source) {
    Checks.require(
        source.messagesKept() < MOST_MESSAGES,
        "OpenCode 2 imports fewer than %s messages at once. Fork up to an earlier one."
            .formatted(MOST_MESSAGES));
    try (Stream<SessionEntry> messages = source.messages()) {
      Checks.require(
          messages.noneMatch(
              said ->
                  said.kind() == SessionEntry.Kind.USER
                      && said.text().startsWith(ApiEntries.SUBAGENT)),
          "A prompt begins with the words that OpenCode 2 puts before a subagent's task, and would"
              + " be taken for one. Fork up to an earlier message.");
    }
  }

  @Override
  public Receipt create(HandOver conversation, Deadline deadline) {
    return send(
        conversation.infoOfVersion2(),
        conversation.folder().toString(),
        conversation.messagesOfVersion2(),
        deadline);
  }

  /** Undone messages are left out: with no undo to hide them, they would be live again. */
  private static void live(KeptSession kept, JsonNode firstUndone, JsonArrays.Visitor visitor)
      throws IOException {
    AtomicBoolean isUndone = new AtomicBoolean();
    kept.read(
        message -> {
          if (message.path("id").equals(firstUndone)) {
            isUndone.set(true);
          } else if (!isUndone.get()) {
            visitor.accept(ended(message));
          }
        });
  }

  /** The import would drop an answer or a command that a crash has left running. */
  private static JsonNode ended(JsonNode message) {
    String type = message.path("type").asText();
    if (type.equals("assistant")
        && message.path("time") instanceof ObjectNode time
        && !time.has("completed")) {
      time.set("completed", time.path("created"));
    } else if (type.equals("shell") && message.path("status").asText().equals("running")) {
      ((ObjectNode) message).put("status", "killed");
    }
    return message;
  }

  /** Without a location, the session would be put in the server's own folder. */
  private Receipt send(
      ObjectNode info, String folder, JsonArrays.Elements messages, Deadline deadline) {
    ObjectNode fields = Json.object().set("info", info);
    fields.putObject("location").put("directory", folder);
    HttpCall call =
        IMPORT.withContent(
            out -> JsonArrays.writeWithMessages(fields, to -> JsonArrays.write(messages, to), out));
    return doors.apply(call).open(() -> false, deadline);
  }
}
