package dev.sessioncontrol.support.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows one branch of a log in which each record names its parent, from a leaf to the root.
 *
 * @param idKey the key of a record's id
 * @param parentKey the key of its parent's, which is null at the root. A record that lacks the key
 *     follows the one before it
 * @param isAside tells the records that lie beside the tree, and so are never its leaf
 */
public record ParentChain(String idKey, String parentKey, Predicate<JsonNode> isAside) {
  /** For a log in which every record is of the tree. */
  public ParentChain(String idKey, String parentKey) {
    this(idKey, parentKey, record -> false);
  }

  /** Returns a reader that owns a log, and visits the branch from each page's position on. */
  public ConversationReader reader(RecordLog log, RecordLog.Visitor visitor) {
    RecordIds ids = new RecordIds(log.lines(), idKey);
    return log.reader((same, page, deadline) -> walk(log, ids, page, deadline, visitor));
  }

  private void walk(
      RecordLog log,
      RecordIds ids,
      TranscriptCollector page,
      Deadline deadline,
      RecordLog.Visitor visitor)
      throws IOException {
    Walk walk = new Walk(ids, deadline, visitor, log.end(page.position()));
    if (log.backwards(walk.reached, page, deadline, walk::visit) && walk.wanted != null) {
      page.passOver(
          "the start of the conversation, as "
              + log.file()
              + " lacks the record "
              + Text.quoted(walk.wanted));
    }
  }

  private final class Walk {
    private final RecordIds ids;
    private final Deadline deadline;
    private final RecordLog.Visitor visitor;
    private long reached;
    private @Nullable String wanted;

    Walk(RecordIds ids, Deadline deadline, RecordLog.Visitor visitor, long end) {
      this.ids = ids;
      this.deadline = deadline;
      this.visitor = visitor;
      this.reached = end;
    }

    boolean visit(Line line, StoredRecord record) throws IOException {
      // A damaged line may have been the parent. The record before it then takes its place.
      if (wanted != null
          && line.end() < reached
          && ids.before(wanted, line.end(), deadline) == null) {
        wanted = null;
      }
      reached = line.start();
      JsonNode json = record.preview();
      if (isAside.test(json) || (wanted != null && !wanted.equals(json.path(idKey).asText()))) {
        return true;
      }
      wanted = Json.text(json.path(parentKey));
      return visitor.visit(line, record) && !json.path(parentKey).isNull();
    }
  }
}
