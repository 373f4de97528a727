package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads {@code sessions.json}, in which releases up to 2026.7.1 map each key to its entry. */
final class JsonStore extends AgentStore {
  private static final int LONGEST_FILE = 128 * 1024 * 1024;

  JsonStore(String agent, Path file) {
    super(agent, file);
  }

  @Override
  Optional<JsonNode> entry(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  /** The file is written at the first message, and a reset starts another. */
  @Override
  void transcript(StoredSession session, TranscriptCollector page, Deadline deadline) {

    Optional<String> start = session.start(page, "\\d+");
    Path transcript = transcriptFile(session);
    if (start.isPresent() || StoreFiles.exists(transcript)) {
      Messages.EVENTS.read(transcript, start, session::position, page, deadline);
    }
  }

  @Override
  void list(SessionQuery.State state, PageCollector page) {
    entries().properties().forEach(entry -> offer(entry.getKey(), entry.getValue(), page));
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
    JsonNode entries =
        StoreFiles.readText(file, LONGEST_FILE).map(Json::parse).orElseGet(Json::object);
    if (!entries.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON object. Run `openclaw doctor`", null);
    }
    return entries;
  }
}
