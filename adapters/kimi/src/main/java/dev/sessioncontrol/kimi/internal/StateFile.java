package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.folders.FolderLayout;
import dev.sessioncontrol.support.internal.folders.Summary;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a session's {@code state.json} says.
 *
 * @param givenTitle the title that a user set, or empty. Kimi Code goes on replacing its own
 */
record StateFile(Path folder, SessionRow row, String givenTitle) implements Summary {
  private static final String FILE = "state.json";
  private static final String OLDER_FILE = "session-meta/" + FILE;
  private static final int NEWEST_FORMAT = 2;
  private static final int LARGEST = 8 * 1024 * 1024;

  /** Kimi Code's own ids are a prefix and a UUID, but a client of its SDK may choose another. */
  static final Predicate<String> IS_ID =
      Pattern.compile("[A-Za-z0-9][\\w-]{0,127}").asMatchPredicate();

  static final FolderLayout LAYOUT =
      new FolderLayout(KimiHarness.NAME, true, IS_ID, FILE, List.of(Wire.AGENTS, Wire.MAIN));

  /** Returns nothing for a folder with no such file, which Kimi Code does not list either. */
  static Optional<StateFile> read(Path folder) {
    return read(folder, FILE).or(() -> read(folder, OLDER_FILE));
  }

  private static Optional<StateFile> read(Path folder, String name) {
    Path file = folder.resolve(name);
    return StoreFiles.readText(file, LARGEST).map(text -> of(folder, file, Json.parse(text)));
  }

  private static StateFile of(Path folder, Path file, JsonNode json) {
    KimiHarness.GENERATIONS.checkFormat(file, json.path("version").asLong(), NEWEST_FORMAT);
    String id = StoreFiles.name(folder);
    Instant updated = Json.time(json.path("updatedAt"));
    // The first format has no id.
    if (updated == null || !json.path("id").asText(id).equals(id)) {
      throw StoreErrors.unreadable(
          file, "it is not JSON with a time and the id of its folder", null);
    }
    SessionRow row =
        SessionRow.builder(SessionRef.of(HarnessId.KIMI, id), updated)
            .title(firstText(json, "/title", "/customTitle", "/lastPrompt"))
            .cwd(firstText(json, "/cwd", "/workDir", "/custom/cwd"))
            .createdAt(Json.time(json.path("createdAt")))
            .archived(json.path("archived").booleanValue())
            .build();
    boolean isGiven =
        json.path("isCustomTitle").asBoolean() || json.path("titleKind").asText().equals("custom");
    return new StateFile(folder, row, isGiven ? json.path("title").asText("") : "");
  }

  boolean isInOlderPlace() {
    return !StoreFiles.exists(folder.resolve(FILE));
  }

  private static @Nullable String firstText(JsonNode json, String... pointers) {
    return Stream.of(pointers)
        .flatMap(pointer -> Stream.ofNullable(Json.text(json.at(pointer))))
        .findFirst()
        .orElse(null);
  }
}
