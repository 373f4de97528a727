package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderLayout;
import dev.sessioncontrol.support.internal.folders.Summary;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a session's {@code summary.json} says.
 *
 * @param givenTitle the title that a user set, or empty. Grok goes on replacing its own
 * @param hidden whether Grok leaves it out of its own listings
 */
record SummaryFile(
    Path folder, SessionRow row, String givenTitle, boolean isSubagent, boolean hidden)
    implements Summary {
  static final String FILE = "summary.json";
  static final FolderLayout LAYOUT =
      new FolderLayout(
          GrokHarness.NAME,
          true,
          Refs::isUuid,
          FILE,
          List.of(GrokTranscript.FILE, ChatHistory.FILE));

  private static final int LARGEST = 8 * 1024 * 1024;

  /** Returns nothing for a folder with no summary, which Grok does not take for a session. */
  static Optional<SummaryFile> read(Path folder) {
    return StoreFiles.readText(folder.resolve(FILE), LARGEST)
        .map(text -> of(folder, Json.parse(text)));
  }

  /** A hidden session has a row only as a child. */
  @Override
  public boolean isListed() {
    return !hidden || row.parent().isPresent();
  }

  private static SummaryFile of(Path folder, JsonNode json) {
    String id = json.at("/info/id").asText();
    Instant updated =
        Stream.of("last_active_at", "updated_at", "created_at")
            .flatMap(key -> Stream.ofNullable(time(json.path(key))))
            .findFirst()
            .orElse(null);
    if (updated == null || !id.equals(StoreFiles.name(folder))) {
      throw StoreErrors.unreadable(
          folder.resolve(FILE), "it is not JSON with a time and the id of its folder", null);
    }
    boolean subagent = json.path("session_kind").asText().startsWith("subagent");
    // A fork names its source in the same field, and is nobody's child.
    String parent = subagent ? Json.text(json.path("parent_session_id")) : null;
    String title = Json.text(json.path("generated_title"));
    SessionRow row =
        SessionRow.builder(SessionRef.of(HarnessId.GROK, id), updated)
            .title(title != null ? title : Json.text(json.path("session_summary")))
            .cwd(Json.text(json.at("/info/cwd")))
            .createdAt(time(json.path("created_at")))
            .parent(parent == null ? null : SessionRef.of(HarnessId.GROK, parent))
            .model(Json.text(json.path("current_model_id")))
            .gitBranch(Json.text(json.path("head_branch")))
            .build();
    return new SummaryFile(
        folder,
        row,
        title != null && json.path("title_is_manual").asBoolean() ? title : "",
        subagent,
        json.path("hidden").asBoolean(subagent));
  }

  private static @Nullable Instant time(JsonNode node) {
    Instant time = Json.time(node);
    return time == null ? null : time.truncatedTo(ChronoUnit.MILLIS);
  }
}
