package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds what is kept of a session where its delete does not reach. */
record Copies(Sqlite database, Tables tables, String id, Snapshot.Builder snapshot) {
  // Few records name a file, so only those are parsed.
  private static final String OUTPUTS =
      """
      SELECT DISTINCT field.atom FROM %s, json_tree(CASE WHEN
        (instr(data, '"outputPath"') OR instr(data, '"shellID"')) AND json_valid(data) THEN data END) field
      WHERE session_id = ? AND field.key IN ('outputPath', 'shellID')
      """;

  /** Adds a notice for each, given the folders in which OpenCode may keep its other data. */
  void note(List<Path> dataFolders) {
    tables.olderCopy(database, id).ifPresent(copy -> snapshot.notice(Notice.COPY_REMAINS, copy));
    Leftovers leftovers = new Leftovers("OpenCode", snapshot);
    List<SqlRow> outputs =
        SessionDetails.contentsIn(database, tables)
            .flatMap(table -> database.query(OUTPUTS.formatted(table), id).stream())
            .toList();
    for (Path folder : dataFolders) {
      Path storage = folder.resolve("storage");
      leftovers.ifFilled(
          storage.resolve("session_diff").resolve(id + ".json"), "the diff of an undo");
      leftovers.ifFilled(
          storage.resolve("message").resolve(id), "its messages from before the database");
      Map<Path, List<Path>> byFolder = new TreeMap<>();
      outputs.stream()
          .flatMap(output -> fileOf(output, folder).stream())
          .distinct()
          .filter(Files::exists)
          .forEach(
              file ->
                  byFolder.computeIfAbsent(file.getParent(), key -> new ArrayList<>()).add(file));
      byFolder.forEach(
          (parent, files) ->
              leftovers.ifFilled(
                  files.size() == 1 ? files.get(0) : parent,
                  files.size() == 1
                      ? "the output of a command or a tool"
                      : "the output of " + files.size() + " commands or tools"));
    }
  }

  /** A tool's own arguments may have such a key too, so only a name of OpenCode's is taken. */
  private Optional<Path> fileOf(SqlRow output, Path folder) {
    String name = output.textOrEmpty("atom").replaceFirst("(?s).*[/\\\\]", "").replace(".out", "");
    if (name.matches("tool_[\\w.]+")) {
      return Optional.of(folder.resolve("tool-output").resolve(name));
    }
    return name.matches("sh_\\w+")
        ? project().map(project -> folder.resolve("shell").resolve(project).resolve(name + ".out"))
        : Optional.empty();
  }

  private Optional<String> project() {
    return database
        .first("SELECT project_id FROM " + tables.sessions() + " WHERE id = ?", id)
        .map(row -> row.textOrEmpty("project_id"))
        .filter(project -> project.matches("[\\w-]+"));
  }
}
