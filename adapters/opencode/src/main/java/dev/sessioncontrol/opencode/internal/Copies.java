package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds what is kept of a session where its delete does not reach. */
record Copies(
    Product product, Sqlite database, Tables tables, String id, Snapshot.Builder snapshot) {
  static String inCloud(Product product, String id) {
    return "If %s was signed in, session %s has a copy in that account's cloud. Whether it goes too is not checked."
        .formatted(product, id);
  }

  /** Adds a notice for each, given the folders in which OpenCode may keep its other data. */
  void note(List<Path> dataFolders) {
    tables.olderCopy(database, id).ifPresent(copy -> snapshot.notice(Notice.COPY_REMAINS, copy));
    Leftovers leftovers = new Leftovers(product.toString(), snapshot);
    for (Path folder : dataFolders) {
      Path storage = folder.resolve("storage");
      if (product == Product.KILO) {
        noteKilos(folder, leftovers);
      } else {
        leftovers.ifFilled(
            storage.resolve("session_diff").resolve(id + ".json"), "the diff of an undo");
      }
      leftovers.ifFilled(
          storage.resolve("message").resolve(id), "its messages from before the database");
      Path preview = folder.resolve("opencode-next.db");
      if (product.hasGeneration2() && !preview.equals(Folders.real(database.file()))) {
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

  private void noteKilos(Path folder, Leftovers leftovers) {
    Path storage = folder.resolve("storage");
    // It holds the address of the copy, and is written when the upload begins.
    if (Files.exists(storage.resolve("session_share").resolve(id + ".json"))) {
      snapshot.notice(Notice.COPY_REMAINS, inCloud(product, id));
    }
    for (String diffs : List.of("session_diff", "session_diff_base")) {
      // Every turn writes one, which is an empty list if no file was changed.
      leftovers.ifMentions(
          storage.resolve(diffs).resolve(id + ".json"), "\"file\"", "its changes to files");
    }
    for (String queue : List.of("session-export.db", "session-export.db-wal")) {
      leftovers.ifMentions(folder.resolve(queue), id, "what it has queued for its vendor");
    }
    Path memories = folder.resolve("memory");
    StoreErrors.orReport(
        () ->
            StoreFiles.filesBelow(memories).keySet().stream()
                .filter(file -> StoreFiles.name(file).contains(id))
                .forEach(digest -> leftovers.ifFilled(digest, "a digest for the project's memory")),
        unreadable -> leftovers.ifFilled(memories, "the memories of projects"));
  }

  private boolean mentions(String json) {
    return SessionDetails.contentsIn(database, tables)
        .map("SELECT 1 FROM %s WHERE session_id = ? AND instr(data, ?)"::formatted)
        .anyMatch(query -> database.exists(query, id, json));
  }
}
