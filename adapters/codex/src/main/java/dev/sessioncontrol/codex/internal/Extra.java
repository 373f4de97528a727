package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.stream.Stream;

/** What Codex keeps of a thread in a database alone, so that no copy of its rollouts has it. */
enum Extra {
  GOAL("goals_1.sqlite", "thread_goals", "goal"),
  QUEUE("queue_1.sqlite", "queued_items", "queued prompts"),
  ATTACHMENTS("state_5.sqlite", "thread_attachments", "attachments");

  private final String file;
  private final String table;
  private final String words;

  Extra(String file, String table, String words) {
    this.file = file;
    this.table = table;
    this.words = words;
  }

  /** Returns the words for those that a thread has. */
  static List<String> of(String thread, CodexHome home, Deadline deadline) {
    return Stream.of(values())
        .filter(extra -> extra.isOf(thread, home, deadline))
        .map(extra -> extra.words)
        .toList();
  }

  boolean isOf(String thread, CodexHome home, Deadline deadline) {
    try (Sqlite database = Sqlite.open(home.databaseFolder().resolve(file), deadline)) {
      return database.columns(table).contains("thread_id")
          && database.exists("SELECT 1 FROM " + table + " WHERE thread_id = ?", thread);
    }
  }
}
