package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.StoredText;
import java.util.List;
import java.util.Optional;

/** A conversation's transcript and its folder, for a search or a count of usage. */
final class TranscriptContent extends FileContent {
  /**
   * A prompt is joined where {@link TypedText} takes out the tags of a paste, or the text of the
   * program around Claude Code.
   */
  private static final StoredText TEXT = new StoredText(List.of("pasted_content", "\"hostText\""));

  private final TranscriptFile transcript;
  private final TranscriptUsage counter;

  TranscriptContent(TranscriptFile transcript, TranscriptUsage counter) {
    super(transcript.path(), transcript.attributes(), TEXT);
    this.transcript = transcript;
    this.counter = counter;
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return Branch.open(file);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    counter.count(transcript, usage, scan);
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    return stamp(scan).flatMap(own -> counter.stampOfOthers(transcript).map(own::concat));
  }
}
