package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.Toml;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Reads the pins of Grok's two dashboards. One saves them to the config, one to a database. */
final class DashboardPins {
  private DashboardPins() {}

  static Path database(GrokHome home) {
    return home.folder().resolve("dashboard/workspace.db");
  }

  static PinnedIds read(GrokHome home, Deadline deadline) {
    Set<String> ids = new HashSet<>();
    // An entry is top:<id> or sub:<parent>:<id>.
    for (String entry : Toml.values(home.config(), "dashboard", "pinned")) {
      ids.add(entry.substring(entry.lastIndexOf(':') + 1));
    }
    // The file is there a moment before its tables are.
    try (Sqlite database = Sqlite.open(database(home), deadline, Sqlite::hasAnyTable)) {
      database
          .query("SELECT session_id FROM members WHERE pin_rank IS NOT NULL")
          .forEach(row -> ids.add(row.requireText("session_id")));
    }
    return PinnedIds.of(ids);
  }

  /** Does the same where pins that cannot be read stop nothing. */
  static PinnedIds orUnknown(GrokHome home, Deadline deadline) {
    return PinnedIds.orUnknown(() -> read(home, deadline));
  }
}
