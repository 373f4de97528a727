package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session as OpenCode records it.
 *
 * @param title exactly as stored
 */
record StoredSession(SessionRow row, String title, boolean shared) {

  static StoredSession of(Product product, SqlRow stored) {
    SessionRow.Builder row =
        row(
                product.ref(stored.requireText("id")),
                stored.time("time_updated"),
                stored.text("parent_id"))
            .cwd(stored.text("directory"))
            .createdAt(stored.time("time_created"))
            .archived(stored.flag("archived"))
            .model(Json.text(stored.json("model").path("id")));
    return of(row, stored.textOrEmpty("title"), stored.text("share_url") != null);
  }

  /** Returns nothing for JSON that is not a session. The other two depend on the version. */
  static Optional<StoredSession> of(
      Product product, JsonNode session, JsonNode folder, boolean archived) {
    String id = Json.text(session.path("id"));
    if (id == null || !session.at("/time/updated").isNumber()) {
      return Optional.empty();
    }
    SessionRow.Builder row =
        row(
                product.ref(id),
                Json.time(session.at("/time/updated")),
                Json.text(session.path("parentID")))
            .cwd(Json.text(folder))
            .createdAt(Json.time(session.at("/time/created")))
            .archived(archived)
            .model(Json.text(session.at("/model/id")));
    return Optional.of(of(row, session.path("title").asText(), session.hasNonNull("share")));
  }

  /** Returns this with what the database adds to a row. */
  StoredSession with(SessionDetails details) {
    return new StoredSession(details.addTo(row), title, shared || details.shared());
  }

  String id() {
    return row.ref().id();
  }

  String folder() {
    return row.cwd().orElse("");
  }

  /** Returns the row with the time of its last use, so that no prune takes it for idle. */
  SessionRow rowAfter(LastTurn turn) {
    return turn.unrecordedUse()
        .filter(row.updatedAt()::isBefore)
        .map(
            time ->
                row(row.ref(), time, row.parent().map(SessionRef::id).orElse(null))
                    .title(title)
                    .cwd(row.cwd().orElse(null))
                    .createdAt(row.createdAt().orElse(null))
                    .archived(row.archived())
                    .model(row.model().orElse(null))
                    .sizeBytes(row.sizeBytes().isPresent() ? row.sizeBytes().getAsLong() : null)
                    .gitBranch(row.gitBranch().orElse(null))
                    .build())
        .orElse(row);
  }

  private static SessionRow.Builder row(
      SessionRef ref, @Nullable Instant updated, @Nullable String parent) {
    return SessionRow.builder(ref, requireNonNullElse(updated, Instant.EPOCH))
        .parent(parent == null ? null : SessionRef.of(ref.harness(), parent));
  }

  private static StoredSession of(SessionRow.Builder row, String title, boolean shared) {
    return new StoredSession(row.title(title).build(), title, shared);
  }
}
