package dev.sessioncontrol.support.internal.content;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The content of a conversation whose entries all come from one file, as a listing found it. */
public abstract class FileContent implements StoredContent {
  protected final Path file;
  private final BasicFileAttributes attributes;
  private final StoredText text;

  protected FileContent(Path file, BasicFileAttributes attributes, StoredText text) {
    this.file = file;
    this.attributes = attributes;
    this.text = text;
  }

  /** Returns text that changes when a file is written or replaced. */
  public static String stampOf(BasicFileAttributes attributes) {
    return attributes.size()
        + " "
        + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)
        + " "
        + Objects.hashCode(attributes.fileKey());
  }

  /** Returns text that changes when any of some files does, or one comes or goes. */
  public static String stampOf(Map<Path, BasicFileAttributes> files) {
    StringBuilder all = new StringBuilder();
    files.forEach(
        (path, attributes) ->
            all.append(path).append(' ').append(stampOf(attributes)).append('\n'));
    return Sha256.of(all.toString());
  }

  @Override
  public boolean mayHold(SearchQuery query, Scan scan) {
    return text.sieve(query, scan).mayBeIn(file, attributes);
  }

  /** The attributes of a link say nothing of the file that it leads to. */
  @Override
  public Optional<String> stamp(Scan scan) {
    return attributes.isRegularFile() ? Optional.of(stampOf(attributes)) : Optional.empty();
  }
}
