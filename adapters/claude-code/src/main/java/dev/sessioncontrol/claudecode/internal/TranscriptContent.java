package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A conversation's transcript and its folder, for a search or a count of usage. */
final class TranscriptContent extends FileContent {
  /**
   * A prompt is joined where {@link TypedText} takes out the tags of a paste, or the text of the
   * program around Claude Code.
   */
  private static final StoredText TEXT =
      new StoredText(List.of("pasted_content", "\"hostText\""), "");

  private final TranscriptFile transcript;

  TranscriptContent(TranscriptFile transcript) {
    super(transcript.path(), transcript.attributes(), TEXT);
    this.transcript = transcript;
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return Branch.open(file);
  }

  /** Subagents have no rows, so their calls count here. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    usage.bytes(transcript.attributes().size());
    Map<Path, BasicFileAttributes> beside = filesOfFolder();
    beside.values().forEach(attributes -> usage.bytes(attributes.size()));
    StoredCalls.read(file, usage, scan);
    Path subagents = transcript.folder().resolve("subagents");
    for (Path other : beside.keySet()) {
      if (other.startsWith(subagents) && StoreFiles.name(other).endsWith(TranscriptFile.SUFFIX)) {
        StoredCalls.read(other, usage, scan);
      }
    }
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    return stamp(scan)
        .map(own -> transcript.hasFolder() ? own + " " + stampOf(filesOfFolder()) : own);
  }

  private Map<Path, BasicFileAttributes> filesOfFolder() {
    return transcript.hasFolder() ? StoreFiles.filesBelow(transcript.folder()) : Map.of();
  }
}
