package dev.sessioncontrol.pi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a session's file say. That is enough to place it in a listing.
 *
 * @param complete whether the last line has its line feed
 */
record SessionFile(
    Path path,
    BasicFileAttributes attributes,
    String id,
    @Nullable String cwd,
    @Nullable Instant createdAt,
    Instant updatedAt,
    boolean complete) {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?");
  private static final Set<String> KEYS =
      Set.of("type", "id", "cwd", "timestamp", "message", "role", "version");
  private static final Generations GENERATIONS = new Generations("pi");
  private static final int NEWEST_FORMAT = 3;

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  static SessionFile read(Path path, BasicFileAttributes attributes, Deadline deadline) {
    try (JsonLines lines = JsonLines.open(path)) {
      Line first = lines.lineAt(0);
      if (first == null) {
        throw StoreErrors.unreadable(path, "it is empty", null);
      }
      JsonNode header = lines.parse(first, KEYS);
      String id = header.path("id").asText();
      if (!header.path("type").asText().equals("session") || !isId(id)) {
        throw StoreErrors.unreadable(
            path, "it does not start with the header of a pi session", null);
      }
      GENERATIONS.checkFormat(path, header.path("version").asLong(), NEWEST_FORMAT);
      Instant createdAt = Json.time(header.path("timestamp"));
      Instant updatedAt =
          lastMessageTime(lines, deadline)
              .or(() -> Optional.ofNullable(createdAt))
              .orElseGet(() -> StoreFiles.modified(attributes));
      boolean complete = lines.contains(new Line(lines.size() - 1, lines.size()), "\n");
      return new SessionFile(
          path, attributes, id, Json.text(header.path("cwd")), createdAt, updatedAt, complete);
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
  }

  SortKey key() {
    return SortKey.of(updatedAt, SessionRef.of(HarnessId.PI, id));
  }

  SessionRow row(SessionName name) {
    return SessionRow.builder(key().ref(), updatedAt)
        .title(name.shown())
        .cwd(cwd)
        .createdAt(createdAt)
        .sizeBytes(attributes.size())
        .build();
  }

  /** Reads its name afresh, for a proof. */
  Observation.Builder observe(Deadline deadline) {
    SessionName name = SessionName.read(path, deadline);
    return AbstractAttempt.observation(Observation.Role.TARGET, row(name))
        .traces(List.of(Trace.of("file", Trace.Place.ACTIVE, "in place")))
        .storedTitle(name.given());
  }

  private static Optional<Instant> lastMessageTime(JsonLines lines, Deadline deadline)
      throws IOException {
    for (Line line = lines.lineBefore(lines.size());
        line != null;
        line = lines.lineBefore(line.start())) {
      deadline.check("reading pi's sessions");
      JsonNode record = lines.parse(line, KEYS);
      Instant time =
          record.at("/message/role").asText().matches("user|assistant")
              ? PiTranscript.time(record)
              : null;
      if (time != null) {
        return Optional.of(time);
      }
    }
    return Optional.empty();
  }
}
