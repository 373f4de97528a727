package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.TreeMap;

/** Names the parts of a conversation for a backup, and says what the import will not take. */
final class HermesParts {
  static final String SESSIONS = "sessions.jsonl";
  static final String MESSAGES = "messages.jsonl";
  private static final String UNDONE = "undone.jsonl";
  private static final String USAGE = "session_model_usage";

  /** No conversation with so few bytes and messages is too large, however it is escaped. */
  private static final int SURELY_FITS = 512 * 1024;

  private static final int SURELY_FEW = 2000;

  /** Writes a part from a look of its own, since core reads the parts later. */
  private interface Writer {
    void write(DatabaseStore store, OutputStream out) throws IOException;
  }

  private final HermesHome home;
  private final DatabaseStore store;
  private final Schema schema;
  private final Conversation conversation;
  private final PartCollector parts;
  private final String ids;

  private HermesParts(
      HermesHome home, DatabaseStore store, Conversation conversation, PartCollector parts) {
    this.home = home;
    this.store = store;
    this.schema = store.schema();
    this.conversation = conversation;
    this.parts = parts;
    this.ids = conversation.idsAsJson();
  }

  static void add(HermesHome home, SessionRef ref, PartCollector parts, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      HermesParts named = new HermesParts(home, store, store.require(ref), parts);
      named.addRows();
      named.addFiles();
      named.addChildren();
    } catch (IOException e) {
      throw StoreErrors.unreadable(home.store(), e);
    }
  }

  private void addRows() throws IOException {
    ByteArrayOutputStream sessions = new ByteArrayOutputStream();
    TableRows table = new TableRows(schema.database(), "sessions");
    for (String id : conversation.ids()) {
      table.writeAll("id = ?", List.of(id), sessions);
    }
    parts.content(SESSIONS, Sha256.of(sessions.toByteArray()), sessions::writeTo);

    SqlRow totals = totals();
    String stamp = new TreeMap<>(totals.values()).toString();
    addContent(MESSAGES, stamp, (later, out) -> rows(later).writeMessages(false, out));
    if (totals.flag("undone")) {
      addContent(UNDONE, stamp, (later, out) -> rows(later).writeMessages(true, out));
      parts.notRestored("Messages that were undone are in the backup, but do not come back.");
    }
    addContent(
        USAGE + ".jsonl",
        stamp,
        (later, out) ->
            new TableRows(later.schema().database(), USAGE)
                .writeAll("session_id" + Schema.IN_IDS, List.of(ids), out));
    parts.notRestored(
        "Hermes's import, which needs a running dashboard, drops the usage by model, a pin and the"
            + " link to a chat platform.");
    boolean surelyFits =
        totals.number("bytes") + sessions.size() < SURELY_FITS
            && totals.number("count") < SURELY_FEW
            && conversation.segments().size() < Chain.MOST_SESSIONS / 2;
    if (!surelyFits) {
      checkSize();
    }
  }

  private SqlRow totals() {
    String sql =
        """
        SELECT count(*) AS count, max(id) AS last, %s AS bytes, total(%s) AS live,
          total(NOT coalesce(%s, 0)) AS undone FROM messages WHERE session_id %s
        """
            .formatted(
                schema.bytesOfMessages(), schema.isLive(), schema.isNotUndone(), Schema.IN_IDS);
    return schema.database().query(sql, ids).get(0);
  }

  /** Goes through the very steps of a restore, and sends nothing. */
  private void checkSize() throws IOException {
    try {
      rows(store).feed(new Chain(session -> {}));
    } catch (Chain.TooLarge e) {
      parts.notRestorable(
          conversation.id()
              + " is too large to be restored: its backup can only be read and exported. "
              + e.getMessage());
    }
  }

  private void addFiles() {
    SessionFiles files = new SessionFiles(home);
    conversation.ids().stream()
        .flatMap(id -> files.of(id).stream())
        .distinct()
        .forEach(
            file -> {
              parts.file("sessions/" + StoreFiles.name(file), file);
              parts.notRestored(
                  "The files in Hermes's folder of sessions are in the backup, but do not come"
                      + " back. Hermes resumes without them.");
            });
  }

  private void addChildren() {
    for (Segment segment : conversation.segments()) {
      for (Segment child : store.childrenOf(segment)) {
        if (child.isSubagent()) {
          parts.child(store.ref(store.containing(child).id()));
        } else if (!conversation.ids().contains(child.id())) {
          parts.notRestored(
              "A branch loses the link to its source in a delete, and a restore cannot give it"
                  + " back.");
        }
      }
    }
  }

  private void addContent(String name, String stamp, Writer writer) {
    parts.content(
        name,
        stamp,
        out -> {
          try (DatabaseStore later = new DatabaseStore(home, TableRows.untilInterrupted())) {
            writer.write(later, out);
          }
        });
  }

  private StoredRows rows(DatabaseStore look) {
    return new StoredRows(look, conversation);
  }
}
