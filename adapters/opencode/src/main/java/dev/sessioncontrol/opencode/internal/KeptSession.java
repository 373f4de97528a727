package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One session of a backup. Anyone can make a zip file, so its record is held against its row.
 *
 * @param info the session's own record
 * @param messages a JSON array
 */
record KeptSession(
    SessionRow row, ObjectNode info, BackupContents.Part messages, boolean hasApiTurns) {
  /** Returns those of a backup, each after its parent, and refuses one of another version. */
  static List<KeptSession> allOf(BackupContents backup, Generation generation) {
    return backup.rows().stream().map(row -> of(backup, row, generation)).toList();
  }

  private static KeptSession of(BackupContents backup, SessionRow row, Generation generation) {
    Function<String, Optional<BackupContents.Part>> parts =
        name -> backup.part(row.ref(), BackupParts.name(generation, name));
    BackupContents.Part messages =
        parts.apply(BackupParts.MESSAGES).orElseThrow(() -> notOf(generation, backup, row));
    JsonNode info =
        parts.apply(BackupParts.INFO).map(part -> parse(row, part)).orElseGet(Json::object);
    boolean isOwn =
        info.path("id").asText().equals(row.ref().id())
            && info.path("parentID").asText().equals(row.parent().map(SessionRef::id).orElse(""));
    if (!isOwn) {
      throw altered(row, "its record is not that session's");
    }
    if (row.cwd().isEmpty()) {
      throw SessionControlException.of(Reason.NO_DOOR, hasNoFolder(generation, row));
    }
    return new KeptSession(
        row, (ObjectNode) info, messages, parts.apply(BackupParts.API_MESSAGES).isPresent());
  }

  static String hasNoFolder(Generation generation, SessionRow row) {
    return "Session %s names no folder, and %s imports only into one. Its backup can be read and exported."
        .formatted(row.ref().id(), generation.product());
  }

  String id() {
    return row.ref().id();
  }

  String folder() {
    return row.cwd().orElseThrow();
  }

  /** Visits each message with only some keys, and with its long strings cut short. */
  void skim(Set<String> keys, Consumer<JsonNode> visitor) {
    try (Reader text = new ShortStrings(openMessages(), ShortStrings.PREVIEW)) {
      JsonArrays.read(text, keys::contains, visitor::accept);
    } catch (IOException e) {
      throw unreadable(row, messages, e);
    }
  }

  /** Visits each message whole. */
  void read(JsonArrays.Visitor visitor) throws IOException {
    try (Reader text = openMessages()) {
      JsonArrays.read(text, key -> true, visitor);
    }
  }

  static SessionControlException altered(SessionRow row, String how) {
    return Checks.badArgument(
        "The backup of " + row.ref().id() + " has been altered: " + how + ".");
  }

  private Reader openMessages() throws IOException {
    return new InputStreamReader(messages.open(), UTF_8);
  }

  private static JsonNode parse(SessionRow row, BackupContents.Part part) {
    try (Reader text = new InputStreamReader(part.open(), UTF_8)) {
      return Json.parse(text, key -> true);
    } catch (IOException e) {
      throw unreadable(row, part, e);
    }
  }

  private static SessionControlException unreadable(
      SessionRow row, BackupContents.Part part, IOException cause) {
    return Checks.failure(
        Reason.BAD_ARGUMENT,
        "Cannot read %s in the backup of %s: %s."
            .formatted(part.name(), row.ref().id(), FileErrors.why(cause)),
        cause);
  }

  private static SessionControlException notOf(
      Generation own, BackupContents backup, SessionRow row) {
    for (Generation maker : Generation.all(own.product())) {
      if (backup.part(row.ref(), BackupParts.name(maker, BackupParts.MESSAGES)).isPresent()) {
        return SessionControlException.of(
            Reason.NO_DOOR,
            ("The backup of %s was made under %s, and %s does not import that version's sessions."
                    + " Export the backup to read it, or restore it into a store of %2$s.")
                .formatted(row.ref().id(), maker, own));
      }
    }
    return altered(
        row,
        "it has no messages of %s %s"
            .formatted(own.product(), Generation.majors(own.product(), " or ")));
  }
}
