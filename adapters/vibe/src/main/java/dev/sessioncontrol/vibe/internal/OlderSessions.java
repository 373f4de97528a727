package dev.sessioncontrol.vibe.internal;

import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The sessions that earlier releases wrote, in folders beside the store. They are not read. */
final class OlderSessions {
  private static final int ID_IN_NAME = 8;

  private OlderSessions() {}

  /** Names them among a page's problems, since Vibe itself still lists them. */
  static void report(VibeHome home, PageRequest request) {
    long count = folders(home, "").count();
    if (count > 0) {
      request
          .page()
          .problem(
              "Sessions in Vibe's older layout are not listed: %d in %s. Resuming one in Vibe copies it to the layout that is read."
                  .formatted(count, home.saveDir()));
    }
  }

  /** Keeps one of them from being taken for absent. */
  static void checkIsNone(VibeHome home, String id) {
    Optional<Path> folder = find(home, id);
    if (folder.isPresent()) {
      throw StoreErrors.unreadable(
          folder.get(), "it is in Vibe's older layout. Use Vibe itself for this session", null);
    }
  }

  static Optional<Path> find(VibeHome home, String id) {
    return folders(home, "_" + id.substring(0, Math.min(ID_IN_NAME, id.length())))
        .filter(
            folder ->
                Generation.document(folder.resolve("meta.json"), "session_id"::equals)
                    .path("session_id")
                    .asText()
                    .equals(id))
        .findFirst();
  }

  /** The start of their names is a setting, so they are told by their log. */
  private static Stream<Path> folders(VibeHome home, String ending) {
    return StoreFiles.entries(home.saveDir()).stream()
        .filter(folder -> StoreFiles.name(folder).endsWith(ending))
        .filter(folder -> Files.exists(folder.resolve("messages.jsonl")));
  }
}
