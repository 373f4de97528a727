package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.conversation.RecordIds;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of a conversation in {@code sessions.json}, and its entry there. */
record JsonContent(JsonStore store, StoredSession session, JsonNode entry)
    implements StoredContent {
  private static final MarkedLines CALLS = new MarkedLines(StoredCalls.MARKERS, StoredCalls.KEYS);

  /** The file is written at the first message, and a reset starts another. */
  @Override
  public ConversationReader open(Deadline unused) {
    Path transcript = store.transcriptFile(session, entry);
    if (StoreFiles.exists(transcript)) {
      RecordLog log = RecordLog.open(transcript, Messages.KEYS);
      RecordIds ids = new RecordIds(log.lines(), "id");
      return log.reader((same, page, deadline) -> walk(log, ids, page, deadline));
    }
    return (page, deadline) -> {
      if (page.position().isPresent()) {
        throw TranscriptCollector.stalePosition();
      }
    };
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return Messages.TEXT.sieve(query, scan).mayBeIn(store.transcriptFile(session, entry));
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return Optional.of(
        FileContent.stampOf(existing(List.of(store.transcriptFile(session, entry)))));
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    usage.bytes(0);
    allTranscripts()
        .forEach(
            (file, attributes) -> {
              usage.bytes(attributes.size());
              CALLS.read(file, usage, scan, new StoredCalls(usage));
            });
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    return Optional.of(FileContent.stampOf(allTranscripts()));
  }

  /** Returns them oldest first. */
  private Map<Path, BasicFileAttributes> allTranscripts() {
    List<Path> files = new ArrayList<>(store.earlierTranscripts(session, entry));
    files.add(store.transcriptFile(session, entry));
    return existing(files);
  }

  private static Map<Path, BasicFileAttributes> existing(List<Path> files) {
    Map<Path, BasicFileAttributes> found = new LinkedHashMap<>();
    files.forEach(
        file -> StoreFiles.stat(file).ifPresent(attributes -> found.put(file, attributes)));
    return found;
  }

  private void walk(RecordLog log, RecordIds ids, TranscriptCollector page, Deadline deadline)
      throws IOException {
    Branch branch = new Branch();
    log.backwards(
        log.end(session.start(page, "\\d+")),
        page,
        deadline,
        (line, event) ->
            (!branch.takes(event.preview(), id -> ids.before(id, line.start(), deadline) != null)
                    || event.offer(Messages.MEANING, session.position(RecordLog.position(line))))
                && !branch.hasEnded());
  }
}
