package dev.sessioncontrol.cline.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionEntry.Kind;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a session's messages backwards. A position is the count of messages up to one, which holds
 * though Cline writes the whole file anew at every step.
 */
final class ClineTranscript implements ConversationReader {

  private static final RecordKeys COMPACTION_KEYS =
      RecordKeys.of("source_message_count updated_at messages metadata kind summary", "");
  private static final int LONGEST_SUMMARY = 1024 * 1024;

  private final Session session;
  private final Path file;
  private @Nullable MessageFile opened;
  private String stamp = "";

  ClineTranscript(Session session) {
    this.session = session;
    this.file = session.messages();
  }

  @Override
  public void read(TranscriptCollector page, Deadline deadline) {
    try {
      MessageFile current = current(deadline);
      int end = end(page, current == null ? 0 : current.messages().size());
      if (current != null) {
        fill(page, current, end, deadline);
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Opens the file again if it was written since the last page, as its messages have moved. */
  private @Nullable MessageFile current(Deadline deadline) throws IOException {
    String now = StoreFiles.stat(file).map(FileContent::stampOf).orElse(stamp);
    if (!now.equals(stamp)) {
      close();
      opened = MessageFile.open(file, deadline);
      stamp = now;
    }
    return opened;
  }

  private static int end(TranscriptCollector page, int count) {
    String position = page.position().orElse(Integer.toString(count));
    if (!position.matches("\\d{1,9}") || Integer.parseInt(position) > count) {
      throw TranscriptCollector.stalePosition();
    }
    return Integer.parseInt(position);
  }

  private void fill(TranscriptCollector page, MessageFile log, int end, Deadline deadline)
      throws IOException {
    JsonNode compaction = compaction(page);
    if (page.position().isEmpty()) {
      log.damage().ifPresent(page::passOver);
    }
    for (int count = end; count > 0; count--) {
      deadline.check("reading a transcript");
      Line place = log.messages().get(count - 1);
      StoredRecord record =
          new StoredRecord(() -> log.content().bytes(place), place.length(), Messages.KEYS, page);
      List<SessionEntry> following =
          compaction.path("source_message_count").asInt() == count
              ? entriesOf(compaction)
              : List.of();
      StoredRecord.Meaning meaning =
          message ->
              Stream.concat(Messages.entriesOf(message).stream(), following.stream()).toList();
      if (!record.preview().isObject()) {
        page.passOver(log.damaged(place));
      } else if (!record.offer(meaning, Integer.toString(count))) {
        return;
      }
    }
  }

  /** Reads the last compaction, which Cline keeps beside the messages that it stands for. */
  private JsonNode compaction(TranscriptCollector page) throws IOException {
    Path sidecar = session.compaction();
    if (!page.wants(Kind.COMPACTION) || StoreFiles.stat(sidecar).isEmpty()) {
      return MissingNode.getInstance();
    }
    try (InputStream in = StoreFiles.open(sidecar)) {
      JsonNode state =
          ShortStrings.parse(in, Files.size(sidecar), COMPACTION_KEYS, LONGEST_SUMMARY);
      if (!state.isObject() && page.position().isEmpty()) {
        page.passOver("the compaction in " + sidecar + ", which is not JSON");
      }
      return state;
    }
  }

  private static List<SessionEntry> entriesOf(JsonNode compaction) {
    String summary = "";
    for (JsonNode message : compaction.path("messages")) {
      if (Messages.isSummary(message)) {
        summary = ShortStrings.withGaps(message.at("/metadata/summary").asText(""));
      }
    }
    return new Entries(Json.time(compaction.path("updated_at"))).compaction(summary).toList();
  }

  @Override
  public void close() {
    try {
      if (opened != null) {
        opened.close();
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }
}
