package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.SqlRow;
import java.util.Set;

/** Gives a row of either table of sessions the shape that OpenCode's routes give it. */
final class SessionInfo {
  /** Each column, and its place in the JSON. The two versions agree on these. */
  private static final String SHARED =
      """
      id=/id parent_id=/parentID project_id=/projectID title=/title agent=/agent model=/model
      cost=/cost tokens_input=/tokens/input tokens_output=/tokens/output
      tokens_reasoning=/tokens/reasoning tokens_cache_read=/tokens/cache/read
      tokens_cache_write=/tokens/cache/write metadata=/metadata revert=/revert
      time_created=/time/created time_updated=/time/updated time_archived=/time/archived
      """;

  static final String OF_VERSION_1 =
      SHARED
          + """
          slug=/slug directory=/directory path=/path workspace_id=/workspaceID version=/version
          share_url=/share/url permission=/permission time_compacting=/time/compacting
          summary_additions=/summary/additions summary_deletions=/summary/deletions
          summary_files=/summary/files summary_diffs=/summary/diffs
          """;

  static final String OF_VERSION_2 =
      SHARED
          + """
          directory=/location/directory workspace_id=/location/workspaceID permission=/permissions
          fork_session_id=/fork/sessionID fork_boundary=/fork/boundary idle_outcome=/outcome
          time_busy=/time/busy time_idle=/time/idle time_viewed=/time/viewed
          """;

  private static final Set<String> HOLDING_JSON =
      Set.of("model", "metadata", "revert", "permission", "summary_diffs", "fork_boundary");

  private SessionInfo() {}

  /**
   * Leaves out each column that is NULL, or that an older OpenCode lacks.
   *
   * @param places {@link #OF_VERSION_1} or {@link #OF_VERSION_2}
   */
  static ObjectNode of(SqlRow row, String places) {
    ObjectNode info = Json.object();
    for (String place : places.strip().split("\\s+", -1)) {
      String column = place.substring(0, place.indexOf('='));
      JsonPointer pointer = JsonPointer.compile(place.substring(column.length() + 1));
      JsonNode value = value(row, column);
      if (!value.isMissingNode() && !value.isNull()) {
        info.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), value);
      }
    }
    return info;
  }

  private static JsonNode value(SqlRow row, String column) {
    if (row.values().get(column) instanceof Number number) {
      return Json.parse(number.toString());
    }
    return row.has(column) && !HOLDING_JSON.contains(column)
        ? TextNode.valueOf(row.textOrEmpty(column))
        : row.json(column);
  }
}
