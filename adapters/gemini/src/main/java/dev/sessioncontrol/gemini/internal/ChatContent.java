package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.JoinedParts;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** A conversation's files, for a search or a count of usage. */
final class ChatContent extends FileContent {
  private static final JoinedParts PARTS =
      new JoinedParts(
          Set.of("content", "displayContent", "result"), "text thought", Messages::textOfPart);

  private final Chat current;
  private final List<Chat> copies;

  /**
   * Takes the file that is shown, and all with its id. Those of another project are not its own.
   */
  ChatContent(Chat current, List<Chat> sameId) {
    super(current.file().path(), current.attributes(), StoredText.PLAIN);
    this.current = current;
    this.copies =
        sameId.stream().filter(copy -> copy.projectHash().equals(current.projectHash())).toList();
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return GeminiTranscript.open(file, new AtomicReference<>(new SoftReference<>(null)));
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return super.mayHold(query, scan)
        || PARTS.mayHold(file, StoredText.PLAIN.sieve(query, scan), scan);
  }

  /** Reads every copy, since an older one may have calls that the current one has lost. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    files().values().forEach(attributes -> usage.bytes(attributes.size()));
    for (Chat copy : copies) {
      StoreErrors.orReport(
          () -> StoredCalls.read(copy, usage, scan), unread -> usage.problem(unread.getMessage()));
    }
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    return Optional.of(stampOf(files()));
  }

  private Map<Path, BasicFileAttributes> files() {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    for (Chat copy : copies) {
      files.put(copy.file().path(), copy.attributes());
      for (String place : ChatParts.besides(current.id())) {
        files.putAll(StoreFiles.filesBelow(copy.file().project().resolve(place)));
      }
    }
    return files;
  }
}
