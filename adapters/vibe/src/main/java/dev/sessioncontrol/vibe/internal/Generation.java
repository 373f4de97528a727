package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The snapshot that a session's {@code CURRENT} names, and the journal of what has happened since.
 * Each of its documents keeps its long list apart, in chunks that snapshots share.
 */
record Generation(Path session, Path folder, JsonNode manifest) {
  static final String POINTER = "CURRENT";

  /** The document of what Vibe shows. */
  static final String SHOWN = "projection_state";

  /** The document of what the model is given. */
  static final String REMEMBERED = "checkpoint";

  private static final String FORMAT = "mistral.vibe.unified-session-store/v1";
  private static final int NEWEST_MINOR = 9;
  private static final Pattern FILE_NAME = Pattern.compile("(journal/)?\\w[\\w.-]*");
  private static final RecordKeys RUNTIME_KEYS =
      RecordKeys.of("subagents", "session_metadata children plugin_lock import_provenance");

  /** Returns nothing for a folder with no pointer, which Vibe does not take for a session. */
  static Optional<Generation> read(Path session) {
    Path file = session.resolve(POINTER);
    if (!StoreFiles.exists(file)) {
      return Optional.empty();
    }
    JsonNode pointer = document(file, key -> true);
    if (!pointer.path("store_format").asText(FORMAT).equals(FORMAT)) {
      throw StoreErrors.unreadable(
          file, "it has a later Vibe's format. Use Vibe, or a later release of this library", null);
    }
    new Generations(VibeHarness.NAME)
        .checkFormat(file, pointer.path("store_format_minor").asLong(), NEWEST_MINOR);
    if (!pointer.path("session_id").asText().equals(StoreFiles.name(session))) {
      throw StoreErrors.unreadable(file, "it does not have the id of its folder", null);
    }
    Path folder = named(session.resolve("generations"), pointer.path("generation"), "");
    return Optional.of(
        new Generation(session, folder, document(folder.resolve("manifest.json"), key -> true)));
  }

  Path file(String document) {
    return named(folder, manifest.path(document).path("path"), "");
  }

  /** Returns none for an earlier release's document, which has its list in itself. */
  List<Path> chunks(String document) {
    return manifest
        .path(document)
        .path("chunks")
        .valueStream()
        .map(digest -> named(session.resolve("chunks"), digest, ".json"))
        .toList();
  }

  Path journal() {
    return named(session, manifest.at("/recovery_journal_segment/path"), "");
  }

  /** Returns the session's settings, subagents, plugins and origin. */
  JsonNode runtime() {
    return document(file("runtime_state"), RUNTIME_KEYS);
  }

  static JsonNode document(Path file, Json.KeyFilter keys) {
    JsonNode json =
        JsonLines.read(file, lines -> lines.parse(new JsonLines.Line(0, lines.size()), keys));
    if (!json.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON object", null);
    }
    return json;
  }

  private static Path named(Path folder, JsonNode name, String ending) {
    if (!FILE_NAME.matcher(name.asText()).matches()) {
      throw StoreErrors.unreadable(
          folder, "the session names " + Text.quoted(name.asText()) + " as a file there", null);
    }
    return folder.resolve(name.asText() + ending);
  }
}
