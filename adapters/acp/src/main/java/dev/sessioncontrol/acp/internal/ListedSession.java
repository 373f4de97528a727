package dev.sessioncontrol.acp.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One item of an agent's list.
 *
 * @param cwd exactly as the agent gave it
 * @param identity what a later conversation with the same id would most likely not share
 * @param mark changes with anything that the agent says of the conversation
 */
record ListedSession(SessionRow row, @Nullable String cwd, String identity, String mark) {
  /** The time of a row for which the agent gives none that can be read. */
  private static final Instant UNDATED = Instant.EPOCH;

  static ListedSession of(SessionRef ref, JsonNode item) {
    String cwd = Json.text(item.path("cwd"));
    String title = Json.text(item.path("title"));
    JsonNode time = item.path("updatedAt");
    Instant updatedAt = time.isTextual() ? Json.time(time) : null;
    SessionRow row =
        SessionRow.builder(ref, requireNonNullElse(updatedAt, UNDATED))
            .title(title)
            .cwd(cwd)
            .build();
    // The protocol has no time of creation, but goose, which reuses ids, adds one.
    String identity = cwd + "\0" + title + "\0" + item.at("/_meta/createdAt").asText();
    return new ListedSession(row, cwd, Sha256.of(identity), Sha256.of(Json.write(item)));
  }

  boolean isDated() {
    return !row.updatedAt().equals(UNDATED);
  }
}
