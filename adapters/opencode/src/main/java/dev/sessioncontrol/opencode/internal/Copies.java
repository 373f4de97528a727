package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds what is kept of a session where its delete does not reach. */
record Copies(Sqlite database, Tables tables, String id, Snapshot.Builder snapshot) {
  /** Adds a notice for each, given the folders in which OpenCode may keep its other data. */
  void note(List<Path> dataFolders) {
    tables.olderCopy(database, id).ifPresent(copy -> snapshot.notice(Notice.COPY_REMAINS, copy));
    Leftovers leftovers = new Leftovers("OpenCode", snapshot);
    for (Path folder : dataFolders) {
      Path storage = folder.resolve("storage");
      leftovers.ifFilled(
          storage.resolve("session_diff").resolve(id + ".json"), "the diff of an undo");
      leftovers.ifFilled(
          storage.resolve("message").resolve(id), "its messages from before the database");
      Path preview = folder.resolve("opencode-next.db");
      if (!preview.equals(Folders.real(database.file()))) {
        leftovers.ifMentions(preview, id, "a copy from a preview of version 2");
      }
      // All sessions share these two, and the store does not say whose each file is.
      Path shell = folder.resolve("shell");
      if (Files.exists(shell) && (mentions("\"name\":\"shell\"") || mentions("\"shellID\""))) {
        leftovers.ifFilled(shell, "the recent output of commands, which " + id + " has run too,");
      }
      Path tools = folder.resolve("tool-output");
      if (Files.exists(tools) && mentions("\"outputPath\"")) {
        leftovers.ifFilled(
            tools, "the recent long results of tools, which " + id + " has had too,");
      }
    }
  }

  private boolean mentions(String json) {
    return SessionDetails.contentsIn(database, tables)
        .map("SELECT 1 FROM %s WHERE session_id = ? AND instr(data, ?)"::formatted)
        .anyMatch(query -> database.exists(query, id, json));
  }
}
