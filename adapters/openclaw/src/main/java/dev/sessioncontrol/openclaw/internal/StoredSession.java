package dev.sessioncontrol.openclaw.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What OpenClaw holds under one key.
 *
 * @param sessionId names the transcript; a key that is deleted and used again gets another
 * @param label the title that a user gave, which a rename replaces
 * @param revision changes at each reset; the gateway's rows and older entries have none
 */
record StoredSession(
    SessionRow row,
    String sessionId,
    String label,
    @Nullable String revision,
    boolean hasWorktree) {

  /** Reads a row of the gateway, which has its key in it. */
  static Optional<StoredSession> of(JsonNode row) {
    return SessionKeys.of(row).flatMap(ref -> of(ref, row));
  }

  /** Reads an entry of either store or a row of the gateway, unless it is too damaged. */
  static Optional<StoredSession> of(SessionRef ref, JsonNode entry) {
    String sessionId = Json.text(entry.path("sessionId"));
    if (sessionId == null) {
      return Optional.empty();
    }
    Instant updatedAt = requireNonNullElse(Json.time(entry.path("updatedAt")), Instant.EPOCH);
    SessionRow row =
        SessionRow.builder(ref, updatedAt)
            .title(title(entry, sessionId))
            .gitBranch(Json.text(entry.at("/worktree/branch")))
            .cwd(firstText(entry, "spawnedCwd", "spawnedWorkspaceDir"))
            .createdAt(Json.time(entry.path("createdAt")))
            .archived(entry.hasNonNull("archivedAt") || entry.path("archived").asBoolean())
            .pinned(entry.hasNonNull("pinnedAt") || entry.path("pinned").asBoolean())
            .parent(parent(ref, entry))
            .model(Json.text(entry.path("model")))
            .build();
    return Optional.of(
        new StoredSession(
            row,
            sessionId,
            entry.path("label").asText(""),
            Json.text(entry.path("lifecycleRevision")),
            entry.hasNonNull("worktree")));
  }

  SessionRef ref() {
    return row.ref();
  }

  StoredSession withTitle(String title) {
    return new StoredSession(
        row.toBuilder().title(title).build(), sessionId, label, revision, hasWorktree);
  }

  /** Ties a place in the transcript to the session id, since a key can come to name another one. */
  String position(Object place) {
    return sessionId + " " + place;
  }

  /** Returns the place at which a page starts, unless it starts at the newest message. */
  Optional<String> start(TranscriptCollector page, String grammar) {
    String prefix = position("");
    if (!page.position().map(at -> at.matches(Pattern.quote(prefix) + grammar)).orElse(true)) {
      throw TranscriptCollector.stalePosition();
    }
    return page.position().map(at -> at.substring(prefix.length()));
  }

  Observation.Builder observation() {
    return AbstractAttempt.observation(Observation.Role.TARGET, row)
        .incarnation(sessionId)
        .storedTitle(label);
  }

  /** For want of a prompt, an older gateway derives a title from the session id, which is none. */
  private static @Nullable String title(JsonNode entry, String sessionId) {
    String given = firstText(entry, "label", "displayName", "autoLabel", "subject");
    String derived = entry.path("derivedTitle").asText("");
    boolean fromId = sessionId.startsWith(derived.replaceFirst(" \\([-\\d]{10}\\)$", ""));
    return given != null || fromId ? given : derived;
  }

  /** Every conversation that a user starts has the main one for a parent, and yet is a root. */
  private static @Nullable SessionRef parent(SessionRef ref, JsonNode entry) {
    String key =
        entry.path("spawnDepth").asInt() > 0
            ? firstText(entry, "spawnedBy", "parentSessionKey")
            : firstText(entry, "spawnedBy");
    return key == null ? null : SessionKeys.parse(key, SessionKeys.agentOf(ref)).orElse(null);
  }

  private static @Nullable String firstText(JsonNode entry, String... fields) {
    return Stream.of(fields)
        .map(field -> Json.text(entry.path(field)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
