package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * One session, as Cline's database and the manifest in its folder have it. Cline takes either alone
 * for a session.
 *
 * @param indexed its row in the database; a missing node if it has none
 * @param manifest has the same keys; a missing node if it is absent or damaged
 */
record Session(ClineHome home, String id, JsonNode indexed, JsonNode manifest) {

  static final String MANIFEST = ".json";
  static final String MESSAGES = ".messages.json";

  /** Returns a value of the row, or of the manifest if there is no row. */
  JsonNode get(String key) {
    return (hasRow() ? indexed : manifest).path(key);
  }

  boolean hasRow() {
    return indexed.isObject();
  }

  Path folder() {
    return home.store().resolve(id);
  }

  /** Returns the file of messages. The stored path is absolute, and outlives a move of the home. */
  Path messages() {
    return storedPath(get("messages_path"))
        .filter(StoreFiles::exists)
        .orElse(home.file(id, MESSAGES));
  }

  Path compaction() {
    return messages().resolveSibling(id + ".compaction.json");
  }

  static Optional<Path> storedPath(JsonNode value) {
    return Optional.ofNullable(Json.text(value)).map(StoreFiles::path);
  }

  /** Returns whether a path, by any spelling, is that of an entry in the session's folder. */
  boolean isInFolder(Path file) {
    return Folders.real(folder()).equals(Folders.real(file.resolveSibling("")));
  }

  /** Returns the title as it is stored, or empty. Cline shows the manifest's before the row's. */
  String givenTitle() {
    String title = Json.text(manifest.at("/metadata/title"));
    return title != null ? title : indexed.at("/metadata/title").asText("");
  }

  /** Returns the time of the last message: any command of Cline's may move the row's own time. */
  Instant updatedAt() {
    return StoreFiles.stat(messages())
        .map(StoreFiles::modified)
        .or(() -> Optional.ofNullable(Json.time(get("started_at"))))
        .orElse(Instant.EPOCH);
  }

  SessionRef ref() {
    return SessionRef.of(HarnessId.CLINE, id);
  }

  SessionRow row() {
    String title = givenTitle();
    return SessionRow.builder(ref(), updatedAt())
        .title(title.isBlank() ? Messages.typed(get("prompt").asText("")) : title)
        .cwd(Json.text(get("cwd")))
        .createdAt(Json.time(get("started_at")))
        .model(Json.text(get("model")))
        .gitBranch(Json.text(get("metadata").at("/git/branch")))
        .pinned(get("metadata").path("pinned").booleanValue())
        .sizeBytes(StoreFiles.stat(messages()).map(BasicFileAttributes::size).orElse(null))
        .build();
  }

  /** Returns every file of the session, those of its subagents too. */
  Map<Path, BasicFileAttributes> files() {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    List<Path> places = new ArrayList<>(StoreFiles.entries(folder()));
    places.addAll(strayFiles());
    places.forEach(place -> files.putAll(StoreFiles.filesBelow(place)));
    return files;
  }

  /** Returns the files of its subagents that lie outside its folder. */
  List<Path> strayFiles() {
    String start = startOfStrayNames(id);
    Path folder = home.store().resolve(start.substring(0, start.indexOf('/')));
    return folder.equals(folder())
        ? List.of()
        : StoreFiles.entries(folder).stream()
            .filter(file -> FileParts.name(home.store(), file).startsWith(start))
            .sorted()
            .toList();
  }

  /**
   * Returns how the paths of a session's subagents start, below the store. Cline joins the two ids
   * with two underscores, and cuts at the first such pair, which a random id may have itself.
   */
  static String startOfStrayNames(String id) {
    return (id + "__").replaceFirst("__", "/");
  }

  /** Starts an observation, with a trace for each thing that is stored. */
  Observation.Builder observe(boolean hasSubagentRows) {
    List<Trace> traces = new ArrayList<>();
    BiConsumer<String, Boolean> trace =
        (part, isThere) -> {
          if (isThere) {
            traces.add(Trace.of(part, Trace.Place.ACTIVE, "in place"));
          }
        };
    trace.accept("row", hasRow());
    trace.accept("subagents' rows", hasSubagentRows);
    trace.accept("folder", StoreFiles.exists(folder()));
    trace.accept("manifest", StoreFiles.exists(home.file(id, MANIFEST)));
    trace.accept("messages", StoreFiles.exists(home.file(id, MESSAGES)));
    return AbstractAttempt.observation(Observation.Role.TARGET, row())
        .traces(traces)
        .storedTitle(givenTitle());
  }
}
