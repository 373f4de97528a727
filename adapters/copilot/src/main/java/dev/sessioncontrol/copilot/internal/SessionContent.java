package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A session's folder, for reading its entries, a search or a count of usage. */
record SessionContent(Path folder) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return RecordLog.open(log(), Events.KEYS).reader(SessionContent::fill);
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return StoredText.PLAIN.sieve(query, scan).mayBeIn(log());
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return StoreFiles.stat(log()).map(FileContent::stampOf);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    StoreFiles.filesBelow(folder).values().forEach(file -> usage.bytes(file.size()));
    Calls.read(log(), usage, scan);
  }

  /** The log is also stamped through a link, which a size does not follow. */
  @Override
  public Optional<String> usageStamp(Scan scan) {
    return stamp(scan).map(log -> log + FileContent.stampOf(StoreFiles.filesBelow(folder)));
  }

  private Path log() {
    return folder.resolve(Session.LOG);
  }

  private static void fill(RecordLog log, TranscriptCollector page, Deadline deadline)
      throws IOException {
    log.backwards(
        log.end(page.position()),
        page,
        deadline,
        (line, record) -> {
          JsonNode usage = Calls.usageOf(record.preview(), line, log.lines());
          return record.offer(event -> Events.entries(event, usage), RecordLog.position(line));
        });
  }
}
