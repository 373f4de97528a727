package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a conversation's file say. One conversation may have several files: Gemini
 * CLI keeps the old one when it converts a format or moves a project.
 *
 * @param projectHash tells apart conversations that were given the same id in two projects
 */
record Chat(
    ChatFile file,
    String id,
    String projectHash,
    boolean isSubagent,
    @Nullable Instant created,
    Instant updated,
    BasicFileAttributes attributes) {

  /** Of two copies that are as new as each other, Gemini CLI goes on with the one it made last. */
  static final Comparator<Chat> NEWEST_FIRST =
      Comparator.comparing(Chat::updated)
          .thenComparing(chat -> !ChatFile.isLegacy(chat.file().path()))
          .thenComparing(chat -> chat.attributes().lastModifiedTime())
          .reversed();

  private static final Set<String> KEYS =
      Set.of("sessionId", "projectHash", "kind", "startTime", "lastUpdated");

  /** Returns nothing for a file that is gone or still empty. */
  static Optional<Chat> read(ChatFile file) {
    return StoreFiles.stat(file.path()).flatMap(attributes -> read(file, attributes));
  }

  static Optional<Chat> read(ChatFile file, BasicFileAttributes attributes) {
    return JsonLines.readIfPresent(
        file.path(),
        lines -> lines.size() == 0 ? Optional.empty() : Optional.of(of(file, attributes, lines)));
  }

  private static Chat of(ChatFile file, BasicFileAttributes attributes, JsonLines lines)
      throws IOException {
    Records records = new Records(file.path(), lines);
    JsonNode header = records.header(KEYS);
    String id = header.path("sessionId").asText();
    if (!GeminiHarness.isId(id)) {
      throw StoreErrors.unreadable(
          file.path(), "it does not start with the header of a conversation", null);
    }
    Instant updated = Json.time(records.latest("lastUpdated", header));
    return new Chat(
        file,
        id,
        header.path("projectHash").asText(),
        header.path("kind").asText().equals("subagent"),
        Json.time(header.path("startTime")),
        updated == null ? StoreFiles.modified(attributes) : updated,
        attributes);
  }

  SessionRef ref() {
    return SessionRef.of(HarnessId.GEMINI, id);
  }

  SessionRow.Builder row() {
    String parent = file.parent();
    return SessionRow.builder(ref(), updated)
        .createdAt(created)
        .sizeBytes(attributes.size())
        .parent(parent == null ? null : SessionRef.of(HarnessId.GEMINI, parent));
  }
}
