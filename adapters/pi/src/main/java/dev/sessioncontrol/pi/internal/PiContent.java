package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.MarkedLines;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.conversation.PiRecords;
import java.util.List;

/** A session's file, for a search or a count of usage. */
final class PiContent extends FileContent {
  private static final MarkedLines WITH_USAGE =
      new MarkedLines(List.of(PiRecords.USAGE_MARKER), PiRecords.USAGE_KEYS);

  /** The one word that the reader adds, in {@code /skill:}, is in the tag that it stands for. */
  PiContent(SessionFile session) {
    super(session.path(), session.attributes(), StoredText.PLAIN);
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return PiTranscript.open(file);
  }

  /** A clone is created after its source, which therefore gets the calls that they share. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    WITH_USAGE.read(
        file, usage, scan, record -> PiTranscript.MEANING.call(record).ifPresent(usage::call));
  }
}
