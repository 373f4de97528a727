package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code session_index.jsonl}, a log of renames. It outlives a rebuilt index. */
final class ThreadNames {
  private static final int LONGEST_LINE = 1024 * 1024;

  private final Path file;
  private final FileMemo<Map<String, String>> memo;
  private @Nullable Map<String, String> byThread;

  ThreadNames(CodexHome home, FileMemo<Map<String, String>> memo) {
    this.memo = memo;
    this.file = home.folder().resolve("session_index.jsonl");
  }

  /** Returns a thread's name, which may be empty. The file is read when the first is asked for. */
  String of(String thread) {
    if (byThread == null) {
      byThread = memo.get(file, same -> read()).orElse(Map.of());
    }
    return byThread.getOrDefault(thread, "");
  }

  /** Returns whether a row's title is this name, as a row shortens it. */
  static boolean isTitleOf(SessionRow row, String name) {
    return !name.isBlank() && row.toBuilder().title(name).build().title().equals(row.title());
  }

  /** Returns an indexed thread's row, with the name that the index lost when it was rebuilt. */
  SessionRow named(ThreadIndex.Entry entry) {
    SessionRow row = entry.row();
    try {
      String name = entry.mayHaveLostName() ? of(row.ref().id()) : "";
      return name.isBlank() ? row : row.toBuilder().title(name).build();
    } catch (SessionControlException unreadable) {
      // The row is whole without the log, and its first prompt stays its title.
      byThread = Map.of();
      return row;
    }
  }

  private Map<String, String> read() {
    Map<String, String> names = new HashMap<>();
    try (Lines lines = new Lines(StoreFiles.open(file), LONGEST_LINE)) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        JsonNode rename = Json.parse(line);
        names.put(rename.path("id").asText(), rename.path("thread_name").asText(""));
      }
    } catch (NoSuchFileException e) {
      return Map.of();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
    return names;
  }
}
