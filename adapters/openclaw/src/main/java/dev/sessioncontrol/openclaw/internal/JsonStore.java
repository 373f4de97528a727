package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordIds;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code sessions.json}, in which releases up to 2026.7.1 map each key to its entry. */
final class JsonStore extends AgentStore {
  private static final int LONGEST_FILE = 128 * 1024 * 1024;

  private @Nullable JsonNode entries;

  JsonStore(String agent, Path file) {
    super(agent, file);
  }

  @Override
  Optional<JsonNode> entry(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  @Override
  List<StoredSession> linkedTo(String key) {
    return entries().properties().stream()
        .filter(
            each ->
                Stream.of("spawnedBy", "parentSessionKey")
                    .anyMatch(field -> each.getValue().path(field).asText().equals(key)))
        .flatMap(each -> read(each.getKey(), each.getValue()).stream())
        .toList();
  }

  @Override
  void addTranscripts(StoredSession session, PartCollector parts) {
    Path transcript = transcriptFile(session);
    if (StoreFiles.exists(transcript)) {
      parts.file(partName(session.sessionId()), transcript);
    }
  }

  /** The file is written at the first message, and a reset starts another. */
  @Override
  ConversationReader conversation(StoredSession session) {
    Path transcript = transcriptFile(session);
    if (StoreFiles.exists(transcript)) {
      RecordLog log = RecordLog.open(transcript, Messages.KEYS);
      RecordIds ids = new RecordIds(log.lines(), "id");
      return log.reader((same, page, deadline) -> walk(log, ids, session, page, deadline));
    }
    return (page, deadline) -> {
      if (page.position().isPresent()) {
        throw TranscriptCollector.stalePosition();
      }
    };
  }

  @Override
  Optional<String> firstPrompt(StoredSession session, Deadline deadline) {
    Path transcript = transcriptFile(session);
    try (RecordLog log = RecordLog.open(transcript, Messages.KEYS)) {
      return Messages.MEANING.firstTitle(log, Messages.SEARCHED_FOR_A_TITLE, deadline);
    } catch (IOException e) {
      throw StoreErrors.unreadable(transcript, e);
    }
  }

  /** Goes from the newest on, so that only the rows of the page have their first prompts read. */
  @Override
  void list(SessionQuery.State state, PageCollector page, Deadline deadline) {
    entries().properties().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().path("updatedAt").asLong()))
        .forEach(entry -> offer(entry.getKey(), entry.getValue(), page, deadline));
  }

  private static void walk(
      RecordLog log,
      RecordIds ids,
      StoredSession session,
      TranscriptCollector page,
      Deadline deadline)
      throws IOException {
    Branch branch = new Branch();
    log.backwards(
        log.end(session.start(page, "\\d+")),
        page,
        deadline,
        (line, event) ->
            (!branch.takes(event.preview(), id -> ids.before(id, line.start(), deadline) != null)
                    || event.offer(Messages.MEANING, session.position(RecordLog.position(line))))
                && !branch.hasEnded());
  }

  /** An entry has the path from before any move of the folder, so only the name counts. */
  private Path transcriptFile(StoredSession session) {
    String path =
        entry(session.ref().id())
            .map(entry -> Json.text(entry.path("sessionFile")))
            .orElse(session.sessionId() + ".jsonl");
    try {
      return file.resolveSibling(
          path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1));
    } catch (InvalidPathException e) {
      throw StoreErrors.unreadable(file, "an entry names an impossible transcript", null);
    }
  }

  private JsonNode entries() {
    if (entries == null) {
      entries = StoreFiles.readText(file, LONGEST_FILE).map(Json::parse).orElseGet(Json::object);
    }
    if (!entries.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON object. Run `openclaw doctor`", null);
    }
    return entries;
  }
}
