package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.content.StoredText;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A listed conversation's files, for a search or a count of usage.
 *
 * @param listed its meta and its transcript
 */
record NativeContent(Family listed, SharedNames names) implements StoredContent {
  /** The names in a store, read once for all of a listing's rows, and only for a count. */
  static final class SharedNames {
    private final Layout layout;
    private @Nullable FileNames names;

    SharedNames(Layout layout) {
      this.layout = layout;
    }

    synchronized FileNames get() {
      if (names == null) {
        names = new FileNames(layout);
      }
      return names;
    }
  }

  @Override
  public ConversationReader open(Deadline deadline) {
    return listed.readMember(Layout.TRANSCRIPT, ChatMessages::open).orElse((page, within) -> {});
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return listed
        .readMember(Layout.TRANSCRIPT, StoredText.PLAIN.sieve(query, scan)::mayBeIn)
        .orElse(false);
  }

  /** The attributes of a link say nothing of the file that it leads to. */
  @Override
  public Optional<String> stamp(Scan scan) {
    return listed
        .member(Layout.TRANSCRIPT)
        .map(Family.Member::attributes)
        .filter(BasicFileAttributes::isRegularFile)
        .map(FileContent::stampOf);
  }

  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Family family = whole();
    filesOf(family).values().forEach(attributes -> usage.bytes(attributes.size()));
    UsageLogs.read(family, usage, scan);
  }

  @Override
  public Optional<String> usageStamp(Scan scan) {
    Family family = whole();
    return family.members().stream().anyMatch(member -> member.attributes().isSymbolicLink())
        ? Optional.empty()
        : Optional.of(FileContent.stampOf(filesOf(family)));
  }

  private Family whole() {
    return Family.among(listed.layout(), listed.name(), names.get().extending(listed.name()));
  }

  private static Map<Path, BasicFileAttributes> filesOf(Family family) {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    family.members().forEach(member -> files.putAll(StoreFiles.filesBelow(member.path())));
    return files;
  }
}
