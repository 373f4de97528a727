package dev.sessioncontrol.grok.internal;

import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages backwards through the log that Grok replays on resuming. Grok joins a stream's chunks
 * before it writes them, and leaves the turns that a rewind dropped in place, with a marker after
 * them.
 *
 * <p>Grok counts tokens by the turn, in a record at its end. They go on the last entry that the
 * model made in it. Until that is reached, a position names that record too.
 */
final class GrokTranscript {
  static final String FILE = "updates.jsonl";

  private static final Pattern POSITION = Pattern.compile("(\\d+)(?:\\+(\\d+))?");

  private final RecordLog log;
  private final Turns turns;

  private GrokTranscript(RecordLog log) {
    this.log = log;
    this.turns = new Turns(log.lines());
  }

  /** Returns the file of a session's entries: its log, or else what the model was last sent. */
  static Optional<Path> sourceIn(Path folder) {
    return Stream.of(FILE, ChatHistory.FILE)
        .map(folder::resolve)
        .filter(GrokTranscript::hasContent)
        .findFirst();
  }

  static ConversationReader open(Path folder) {
    Path source = sourceIn(folder).orElse(null);
    if (source == null) {
      return (page, deadline) -> {
        if (page.position().isPresent()) {
          throw TranscriptCollector.stalePosition();
        }
      };
    }
    if (source.endsWith(ChatHistory.FILE)) {
      return RecordLog.open(source, ChatHistory.KEYS).reader(GrokTranscript::readChatHistory);
    }
    RecordLog log = RecordLog.open(source, Updates.KEYS);
    GrokTranscript transcript = new GrokTranscript(log);
    return log.reader((same, page, deadline) -> transcript.read(page, deadline));
  }

  private static boolean hasContent(Path file) {
    return StoreFiles.stat(file)
        .filter(found -> found.size() > 0 || !found.isRegularFile())
        .isPresent();
  }

  private static void readChatHistory(RecordLog log, TranscriptCollector page, Deadline deadline)
      throws IOException {
    log.backwards(
        log.end(page.position()),
        page,
        deadline,
        (line, record) -> record.offer(ChatHistory::entries, RecordLog.position(line)));
  }

  private void read(TranscriptCollector page, Deadline deadline) throws IOException {
    Walk walk = new Walk(page, deadline);
    long end = log.lines().size();
    if (page.position().isPresent()) {
      Matcher position = POSITION.matcher(page.position().get());
      if (!position.matches()) {
        throw TranscriptCollector.stalePosition();
      }
      end = log.end(Optional.of(position.group(1)));
      if (position.group(2) != null) {
        walk.turnEnd = log.lines().lineBefore(log.end(Optional.of(position.group(2))));
      }
    }
    while (end > 0) {
      walk.goOnFrom = 0;
      log.backwards(end, page, deadline, walk::visit);
      end = walk.goOnFrom;
    }
  }

  private final class Walk {
    private final TranscriptCollector page;
    private final Deadline deadline;
    private @Nullable Line turnEnd;
    private long goOnFrom;

    Walk(TranscriptCollector page, Deadline deadline) {
      this.page = page;
      this.deadline = deadline;
    }

    boolean visit(Line line, StoredRecord record) throws IOException {
      JsonNode json = record.preview();
      String type = Updates.type(json);
      if (type.equals(Updates.REWIND)) {
        goOnFrom = turns.startOfDropped(line, Turns.target(Updates.update(json)), deadline);
        turnEnd = null;
        return false;
      }
      if (!page.wants(TOOL_CALL)) {
        return record.offer(each -> Updates.entries(each).toList(), RecordLog.position(line));
      }
      if (type.equals(Updates.TURN_END)) {
        turnEnd = line;
      } else if (Updates.update(json).at("/_meta/promptIndex").isNumber()) {
        turnEnd = null;
      }
      String position = line.end() + (turnEnd == null ? "" : "+" + turnEnd.end());
      if (type.equals(Updates.COMPACTION)) {
        return offerCompaction(json, position);
      }
      Optional<RecordKeys> keys = Updates.furtherKeys(json);
      StoredRecord whole =
          keys.isEmpty()
              ? record
              : new RecordLog(log.file(), log.lines(), keys.get()).read(line, page);
      if (!Updates.isFromModel(json)) {
        return whole.offer(each -> Updates.entries(each).toList(), position);
      }
      String model = turns.modelAt(line.start(), deadline);
      TokenCounts tokens =
          turnEnd == null ? null : Updates.tokens(log.read(turnEnd, page).preview());
      turnEnd = null;
      return whole.offer(each -> Updates.entries(each).madeBy(model, tokens), position);
    }

    /** The summary is in a file of its own. Without that, there still was a compaction. */
    private boolean offerCompaction(JsonNode record, String position) throws IOException {
      Instant time = Updates.time(record);
      StoredRecord.Meaning meaning =
          checkpoint -> new Entries(time).compaction(ChatHistory.summaryIn(checkpoint)).toList();
      String id = Updates.update(record).path("checkpoint_id").asText();
      Path folder = log.file().resolveSibling("compaction_checkpoints");
      if (!Refs.isUuid(id) || !hasContent(folder.resolve(id + ".json"))) {
        return page.offer(meaning.of(MissingNode.getInstance()), position);
      }
      try (RecordLog file = RecordLog.open(folder.resolve(id + ".json"), ChatHistory.KEYS)) {
        StoredRecord checkpoint = file.read(new Line(0, file.lines().size()), page);
        boolean moreAreWanted = checkpoint.offer(meaning, position);
        if (moreAreWanted && !checkpoint.preview().isObject()) {
          page.passOver("the summary in " + file.file() + ", which is not JSON");
        }
        return moreAreWanted;
      }
    }
  }
}
