package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.folders.FolderLayout;
import dev.sessioncontrol.support.internal.folders.Summary;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's folder, and its row as Vibe's own listing makes it.
 *
 * @param head the title, the times and the tokens
 */
record StoredSession(Generation generation, SessionRow row, JsonNode head) implements Summary {
  /** Has the archive's and the pin's marks. It is written late, and never for a subagent. */
  private static final String META = "meta.json";

  static final FolderLayout LAYOUT =
      new FolderLayout(
          VibeHarness.NAME,
          false,
          Pattern.compile("[A-Za-z0-9][\\w-]{0,127}").asMatchPredicate(),
          Generation.POINTER,
          List.of(META, "generations", "journal", "chunks"));

  static Optional<StoredSession> read(Path folder) {
    return LAYOUT.isId().test(StoreFiles.name(folder))
        ? Generation.read(folder).map(StoredSession::of)
        : Optional.empty();
  }

  private static StoredSession of(Generation generation) {
    Projection projection = Projection.head(generation);
    JsonNode head = projection.session();
    Instant updated = Json.time(head.path("updatedAt"));
    if (updated == null) {
      throw StoreErrors.unreadable(generation.session(), "it has no time", null);
    }
    Path metaFile = generation.session().resolve(META);
    JsonNode meta =
        StoreFiles.exists(metaFile) ? Generation.document(metaFile, key -> true) : Json.object();
    String cwd = Json.text(meta.at("/environment/working_directory"));
    String model = Json.text(meta.at("/config/active_model"));
    if (cwd == null || model == null) {
      JsonNode settings = generation.runtime().path("session_metadata");
      cwd = Json.text(settings.path("cwd"));
      model = Json.text(settings.path("active_model"));
    }
    String id = StoreFiles.name(generation.session());
    // A fork names its source in the same field, and is nobody's child.
    String parent = id.startsWith("child-") ? Json.text(head.path("parentSessionId")) : null;
    SessionRow row =
        SessionRow.builder(ref(id), updated)
            .title(title(head, generation))
            .cwd(projection.movedTo().orElse(cwd))
            .createdAt(Json.time(head.path("createdAt")))
            .archived(meta.hasNonNull("archived_at"))
            .pinned(meta.hasNonNull("pinned_at"))
            .parent(parent == null ? null : ref(parent))
            .model(model)
            .gitBranch(Json.text(meta.path("git_branch")))
            .build();
    return new StoredSession(generation, row, head);
  }

  /** A fork has no preview until its first turn, and Vibe shows its first prompt. */
  private static @Nullable String title(JsonNode head, Generation generation) {
    return Stream.of("title", "preview")
        .flatMap(key -> Stream.ofNullable(Json.text(head.path(key))))
        .findFirst()
        .or(
            () ->
                generation.chunks(Generation.SHOWN).stream()
                    .findFirst()
                    .flatMap(StoredSession::firstPrompt))
        .orElse(null);
  }

  private static Optional<String> firstPrompt(Path chunk) {
    return JsonLines.readIfPresent(
        chunk,
        lines ->
            lines
                .parse(new JsonLines.Line(0, lines.size()), Set.of("role", "content", "text"))
                .valueStream()
                .filter(item -> item.path("role").asText().equals("user"))
                .map(item -> Entries.textOf(item.path("content")))
                .findFirst());
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.VIBE, id);
  }

  @Override
  public Path folder() {
    return generation.session();
  }

  /** Vibe goes on replacing a title of its own. */
  @Override
  public String givenTitle() {
    return head.path("titleSource").asText().equals("manual") ? head.path("title").asText() : "";
  }

  /** Returns the sessions of its subagents, which a delete takes along. */
  List<StoredSession> children() {
    return childFolders().stream().flatMap(child -> read(child).stream()).toList();
  }

  List<Path> childFolders() {
    return generation
        .runtime()
        .at("/subagents/children")
        .valueStream()
        .map(child -> child.path("child_session_id").asText())
        .filter(LAYOUT.isId())
        .map(folder()::resolveSibling)
        .toList();
  }

  Observation.Builder observe() {
    return LAYOUT.observe(this, row);
  }

  /** Refuses what Vibe does to a subagent's session only through its parent. */
  void checkIsNoChild(String verb) {
    if (row.parent().isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Vibe cannot %s a subagent's session by itself. Name its parent, %s."
              .formatted(verb, row.parent().get().id()));
    }
  }
}
