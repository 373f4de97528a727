package dev.sessioncontrol.goose.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.TableRows;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/** The parts of a session in a backup. Their names are a stored format. */
final class GooseParts {
  private static final String ROW = "session.json";
  private static final String MESSAGES = "messages.json";
  private static final String LEDGER = "usage_ledger.jsonl";
  private static final int LONGEST_ROW = 8 * 1024 * 1024;

  /** What a backup has of one session: its identity, and the file that brings it back. */
  record Saved(SessionRow row, String identity, boolean hasMessages, ImportFile file) {}

  private GooseParts() {}

  static void add(GooseHome home, SessionRef ref, PartCollector parts, Deadline deadline) {
    String id = ref.id();
    try (GooseStore store = GooseStore.open(home, deadline)) {
      StoredSession session = store.find(id).orElseThrow(() -> Refs.gone(ref));
      ObjectNode saved = Json.object().put("identity", store.identity(session));
      String row = Json.write(saved.set("columns", store.columns(ref)));
      parts.content(ROW, Sha256.of(row), out -> out.write(row.getBytes(UTF_8)));
      if (store.hasMessages(id)) {
        parts.content(
            MESSAGES,
            store.useMark(id),
            out -> {
              try (GooseStore later = GooseStore.open(home, TableRows.untilInterrupted())) {
                new MessageExport(later.database(), id).writeAll(out);
              }
            });
      }
      parts.content(
          LEDGER,
          store.useMark(id),
          out -> {
            try (GooseStore later = GooseStore.open(home, TableRows.untilInterrupted())) {
              new TableRows(later.database(), "usage_ledger")
                  .writeAll("session_id = ?", List.of(id), out);
            }
          });
      store.subagentsOf(id).forEach(subagent -> parts.child(subagent.row().ref()));
      parts.notRestored(
          "goose's import gives a session a new id and new times, and drops its provider, its"
              + " model, its project and the ledger of its usage. A subagent's session loses its"
              + " parent.");
      if (store.hasTextThatImportAlters(id)) {
        parts.notRestored(
            id
                + " has text that goose's import alters: it composes accented letters, and drops"
                + " Unicode tags. A restore brings the session back, but fails its proof.");
      }
    }
  }

  /** Returns what a backup has of one of its rows. */
  static Saved read(BackupContents backup, SessionRow row) {
    JsonNode saved = MissingNode.getInstance();
    Optional<BackupContents.Part> part =
        backup.part(row.ref(), ROW).filter(found -> found.size() <= LONGEST_ROW);
    if (part.isPresent()) {
      try (InputStream in = part.get().open()) {
        saved = Json.parse(new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw Checks.failure(
            Reason.BAD_ARGUMENT, "The backup cannot be read: " + FileErrors.why(e) + ".", e);
      }
    }
    String identity = Json.text(saved.path("identity"));
    if (identity == null || !(saved.path("columns") instanceof ObjectNode columns)) {
      throw Checks.badArgument(
          "The backup has no readable " + ROW + " for " + Text.quoted(row.ref().id()) + ".");
    }
    Optional<BackupContents.Part> messages = backup.part(row.ref(), MESSAGES);
    return new Saved(
        row, identity, messages.isPresent(), new ImportFile(columns, out -> copy(messages, out)));
  }

  private static void copy(Optional<BackupContents.Part> messages, OutputStream out)
      throws IOException {
    if (messages.isEmpty()) {
      out.write("[]".getBytes(UTF_8));
      return;
    }
    try (InputStream in = messages.get().open()) {
      in.transferTo(out);
    }
  }
}
