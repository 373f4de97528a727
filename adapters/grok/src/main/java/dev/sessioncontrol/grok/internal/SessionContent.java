package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.JoinedParts;
import dev.sessioncontrol.support.internal.content.Sieve;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A session's folder, for a search or a count of usage. */
final class SessionContent implements StoredContent {
  /** A prompt is joined where {@link Prompts} takes out what a subagent inherited. */
  private static final StoredText TEXT = new StoredText(List.of("fork-context", "resume-context"));

  private static final JoinedParts PARTS_OF_RESULTS =
      new JoinedParts(Set.of("content"), "content text", Updates::textOfPart);

  private final GrokHome home;

  private final SummaryFile summary;

  SessionContent(GrokHome home, SummaryFile summary) {
    this.home = home;
    this.summary = summary;
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return GrokTranscript.open(summary.folder());
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    Sieve sieve = TEXT.sieve(query, scan);
    return GrokTranscript.sourceIn(summary.folder())
        .filter(
            file ->
                sieve.mayBeIn(file)
                    || (query.tools() && PARTS_OF_RESULTS.mayHold(file, sieve, scan)))
        .isPresent();
  }

  @Override
  public Optional<String> stamp(Scan scan) {
    return GrokTranscript.sourceIn(summary.folder())
        .flatMap(file -> StoreFiles.stat(file).map(found -> Map.of(file, found)))
        .map(FileContent::stampOf);
  }

  /** Grok has added a subagent's tokens to a turn of its parent, so they do not count again. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    files(scan.deadline()).values().forEach(attributes -> usage.bytes(attributes.size()));
    if (!summary.isSubagent()) {
      StoredTurns.read(summary, usage, scan);
    }
  }

  /** The files that hold tokens are also stamped through links, which a size does not follow. */
  @Override
  public Optional<String> usageStamp(Scan scan) {
    Map<Path, BasicFileAttributes> files = files(scan.deadline());
    for (String name : List.of(StoredTurns.FILE, GrokTranscript.FILE)) {
      Path file = summary.folder().resolve(name);
      StoreFiles.stat(file).ifPresent(found -> files.put(file, found));
    }
    return Optional.of(FileContent.stampOf(files));
  }

  /** Returns the session's files, and those of its subagents that have no rows. */
  private Map<Path, BasicFileAttributes> files(Deadline deadline) {
    Map<Path, BasicFileAttributes> files = new TreeMap<>(StoreFiles.filesBelow(summary.folder()));
    for (String id : GrokStore.subagentsOf(summary.folder())) {
      Path beside = summary.folder().resolveSibling(id);
      for (Path folder :
          StoreFiles.exists(beside)
              ? List.of(beside)
              : SummaryFile.LAYOUT.foldersOf(home.store(), id, deadline)) {
        // The listing has named a summary that cannot be read.
        StoreErrors.orReport(
            () -> {
              if (SummaryFile.read(folder).filter(SummaryFile::isListed).isEmpty()) {
                files.putAll(StoreFiles.filesBelow(folder));
              }
            },
            unread -> {});
      }
    }
    return files;
  }
}
