package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.JsonIndex;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code sessions.json}, in which releases up to 2026.7.1 map each key to its entry. */
final class JsonStore extends AgentStore {
  private static final int SORTED_AT_ONCE = 1_000;

  /** These take many kilobytes in each entry, and only a backup needs them. */
  private static final Json.KeyFilter BUT_THE_BULK =
      field -> !field.equals("skillsSnapshot") && !field.equals("systemPromptReport");

  /**
   * A fork's name has a time before the session id, and that of a chat's topic has more after it.
   */
  private static final Pattern TRANSCRIPT =
      Pattern.compile("(?:\\d{4}-[^_]*Z_)?(.+?)(?:-topic-.*)?\\.jsonl(?:\\.reset\\..*)?");

  /** The entry that is being worked on. Any other takes a pass through the file. */
  private Map.@Nullable Entry<String, JsonNode> atHand;

  private @Nullable Map<String, List<Path>> transcriptsById;

  JsonStore(String agent, Path file) {
    super(agent, file);
  }

  @Override
  Optional<JsonNode> entry(String key) {
    if (atHand == null || !atHand.getKey().equals(key)) {
      atHand = null;
      forEach(key::equals, field -> true, (same, entry) -> atHand = Map.entry(key, entry));
    }
    return Optional.ofNullable(atHand).map(Map.Entry::getValue);
  }

  @Override
  List<StoredSession> linkedTo(String key) {
    List<StoredSession> linked = new ArrayList<>();
    forEach(
        any -> true,
        BUT_THE_BULK,
        (other, entry) -> {
          if (Stream.of("spawnedBy", "parentSessionKey")
              .anyMatch(field -> entry.path(field).asText().equals(key))) {
            read(other, entry).ifPresent(linked::add);
          }
        });
    return linked;
  }

  @Override
  void addTranscripts(StoredSession session, PartCollector parts) {
    Path transcript = transcriptFile(session, entryOf(session));
    if (StoreFiles.exists(transcript)) {
      parts.file(partName(session.sessionId()), transcript);
    }
  }

  @Override
  StoredContent content(StoredSession session) {
    return new JsonContent(this, session, entryOf(session));
  }

  @Override
  Optional<String> firstPrompt(StoredSession session, Deadline deadline) {
    Path transcript = transcriptFile(session, entryOf(session));
    try (RecordLog log = RecordLog.open(transcript, Messages.KEYS)) {
      return Messages.MEANING.firstTitle(log, Messages.SEARCHED_FOR_A_TITLE, deadline);
    } catch (IOException e) {
      throw StoreErrors.unreadable(transcript, e);
    }
  }

  /** Offers a stretch at a time from its newest on, so that few first prompts are read in vain. */
  @Override
  void list(SessionQuery.State state, PageCollector page, Deadline deadline) {
    List<Map.Entry<String, JsonNode>> stretch = new ArrayList<>();
    Runnable offerStretch =
        () -> {
          deadline.check("reading " + file);
          stretch.sort(
              Comparator.comparingLong(each -> -each.getValue().path("updatedAt").asLong()));
          for (Map.Entry<String, JsonNode> each : stretch) {
            atHand = each;
            offer(each.getKey(), each.getValue(), page, deadline);
          }
          atHand = null;
          stretch.clear();
        };
    forEach(
        any -> true,
        BUT_THE_BULK,
        (key, entry) -> {
          stretch.add(Map.entry(key, entry));
          if (stretch.size() == SORTED_AT_ONCE) {
            offerStretch.run();
          }
        });
    offerStretch.run();
  }

  /**
   * Returns the transcripts that the key has had before, as far as its entry names them. A reset
   * renames a transcript, so the folder is listed, once for all conversations.
   */
  List<Path> earlierTranscripts(StoredSession session, JsonNode entry) {
    return entry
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
  Path transcriptFile(StoredSession session, JsonNode entry) {
    String path =
        Objects.requireNonNullElse(
            Json.text(entry.path("sessionFile")), session.sessionId() + ".jsonl");
    try {
      return file.resolveSibling(
          path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1));
    } catch (InvalidPathException e) {
      throw StoreErrors.unreadable(file, "an entry names an impossible transcript", null);
    }
  }

  private JsonNode entryOf(StoredSession session) {
    return entry(session.ref().id()).orElse(MissingNode.getInstance());
  }

  private void forEach(
      Predicate<String> isWanted, Json.KeyFilter fields, BiConsumer<String, JsonNode> visitor) {
    if (!JsonIndex.forEach(file, isWanted, fields, visitor)) {
      throw StoreErrors.unreadable(file, "it is not a JSON object. Run `openclaw doctor`", null);
    }
  }
}
