package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code sessions.json}, in which releases up to 2026.7.1 map each key to its entry. */
final class JsonStore extends AgentStore {
  private static final int LONGEST_FILE = 128 * 1024 * 1024;

  /**
   * A fork's name has a time before the session id, and that of a chat's topic has more after it.
   */
  private static final Pattern TRANSCRIPT =
      Pattern.compile("(?:\\d{4}-[^_]*Z_)?(.+?)(?:-topic-.*)?\\.jsonl(?:\\.reset\\..*)?");

  private @Nullable JsonNode entries;
  private @Nullable Map<String, List<Path>> transcriptsById;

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

  @Override
  StoredContent content(StoredSession session) {
    return new JsonContent(this, session);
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

  /**
   * Returns the transcripts that the key has had before, as far as its entry names them. A reset
   * renames a transcript, so the folder is listed, once for all conversations.
   */
  List<Path> earlierTranscripts(StoredSession session) {
    return entries()
        .path(session.ref().id())
        .path("usageFamilySessionIds")
        .valueStream()
        .map(JsonNode::asText)
        .filter(id -> !id.equals(session.sessionId()))
        .distinct()
        .flatMap(id -> transcriptsById().getOrDefault(id, List.of()).stream())
        .toList();
  }

  private synchronized Map<String, List<Path>> transcriptsById() {
    if (transcriptsById == null) {
      Map<String, List<Path>> found = new HashMap<>();
      for (Path other : StoreFiles.entries(requireNonNull(file.getParent()))) {
        Matcher name = TRANSCRIPT.matcher(StoreFiles.name(other));
        if (name.matches()) {
          found.computeIfAbsent(name.group(1), id -> new ArrayList<>()).add(other);
        }
      }
      transcriptsById = found;
    }
    return transcriptsById;
  }

  /** An entry has the path from before any move of the folder, so only the name counts. */
  Path transcriptFile(StoredSession session) {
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
