package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A real OpenCode 2 whose sessions are copies of one that OpenCode has made before. An upgrade
 * happens once, so only in this way can a test go on adding sessions that have been through it. It
 * also spares most tests the start of a server.
 */
final class CopiedOpenCode2 extends RealOpenCode2 {
  /** Those of both versions, each after the ones that it refers to. */
  private static final List<String> TABLES =
      List.of("session", "message", "part", "session_v2", "session_message", "event_sequence");

  private static final Set<String> IDS = Set.of("id", "session_id", "message_id", "aggregate_id");

  private final OriginalSession original;
  private int copies;

  CopiedOpenCode2(Path folder, OriginalSession original) throws IOException {
    super(folder);
    this.original = original;
  }

  @Override
  public SessionRef create(String title) throws Exception {
    boolean isFirst = copies++ == 0;
    if (isFirst) {
      original.copyTo(database());
    }
    String suffix = "copy%03d".formatted(copies);
    String id = original.session().id() + suffix;
    for (String table : TABLES) {
      if (original.columns(table).isEmpty()) {
        continue;
      }
      if (isFirst) {
        Lab.sql(database(), "DELETE FROM " + table);
      }
      original.copyRows(
          table,
          column -> IDS.contains(column) ? column + " || '" + suffix + "'" : column,
          database());
    }
    Lab.sql(
        database(),
        "UPDATE session_v2 SET title = ?, directory = ? WHERE id = ?",
        title,
        lab.project.toString(),
        id);
    return SessionRef.of(HarnessId.OPENCODE, id);
  }
}
