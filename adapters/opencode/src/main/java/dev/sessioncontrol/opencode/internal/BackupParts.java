package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import java.time.Duration;
import java.util.List;

/** Says what a backup holds of a session. The names of its parts are a stored format. */
final class BackupParts {
  static final String INFO = "session.json";
  static final String MESSAGES = "messages.json";

  /** Only a session that has turns of version 1's second engine has this part. */
  static final String API_MESSAGES = "api-messages.json";

  private static final long BYTES_A_SECOND = 1 << 20;

  private BackupParts() {}

  /** Returns the whole name of a part. It says which version's import can read it. */
  static String name(Generation generation, String part) {
    return "v" + generation.number() + "/" + part;
  }

  static void collect(SessionStore store, SessionRow row, PartCollector parts, Deadline deadline) {
    String id = row.ref().id();
    Generation generation = store.generation(deadline).orElseThrow(BackupParts::goneMeanwhile);
    Export export = store.export(id, deadline);
    JsonNode info = export.info(deadline);
    String json = Json.write(info);
    String stamp = export.stamp(deadline);
    // The parts are written later, and a long one takes longer than any single look.
    Duration allowed = deadline.remaining().plusSeconds(row.sizeBytes().orElse(0) / BYTES_A_SECOND);

    parts.content(name(generation, INFO), json, out -> out.write(json.getBytes(UTF_8)));
    parts.content(
        name(generation, MESSAGES),
        stamp,
        out -> export.writeMessages(generation.engine(), out, Deadline.after(allowed)));
    LastTurn last = store.lastTurn(id, deadline);
    if (last.hasSecondEngine()) {
      parts.content(
          name(generation, API_MESSAGES),
          stamp,
          out -> export.writeMessages(Engine.API, out, Deadline.after(allowed)));
      String turns =
          "Session %s has turns that were made behind /api, which %s does not import. They can be read in the backup."
              .formatted(id, generation);
      if (last.isOfSecondEngine()) {
        parts.notRestorable(turns + " One is the last, so a restore is refused.");
      } else {
        parts.notRestored(turns);
      }
    }
    List<String> extras = export.extras(deadline);
    if (!extras.isEmpty()) {
      parts.notRestored(
          "A backup of session %s is without %s.".formatted(id, String.join(", and ", extras)));
    }
    generation.noteLosses(row, info, export.apiMessages(deadline), parts);
    if (row.cwd().isEmpty()) {
      parts.notRestorable(KeptSession.hasNoFolder(generation, row));
    }
    if (generation.importsByCommand()
        && store instanceof ServerStore served
        && served.localServed(deadline).isEmpty()) {
      parts.notRestorable(Importer1.cannotReach(served));
    }
    store.childrenOf(id, deadline).forEach(child -> parts.child(child.row().ref()));
  }

  static SessionControlException goneMeanwhile() {
    return SessionControlException.of(
        Reason.STALE, "The session was deleted while it was being copied.");
  }
}
