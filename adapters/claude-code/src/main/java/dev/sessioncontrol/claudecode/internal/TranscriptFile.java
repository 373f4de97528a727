package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/**
 * A transcript as one look at it found it.
 *
 * @param hasFolder whether a folder of the same name lies beside it
 */
record TranscriptFile(SortKey key, Path path, BasicFileAttributes attributes, boolean hasFolder) {
  /** Where a transcript was seen. */
  record Place(Path path, String id) {
    Optional<TranscriptFile> look() {
      return at(path, id, Files.isDirectory(path.resolveSibling(id)));
    }
  }

  static final String SUFFIX = ".jsonl";

  /**
   * Returns nothing for an absent or empty file, which is no conversation to Claude Code either.
   */
  static Optional<TranscriptFile> at(Path path, String id, boolean hasFolder) {
    return StoreFiles.stat(path, LinkOption.NOFOLLOW_LINKS)
        .filter(attributes -> attributes.size() > 0 || !attributes.isRegularFile())
        .map(
            attributes ->
                new TranscriptFile(
                    SortKey.of(
                        StoreFiles.modified(attributes), SessionRef.of(HarnessId.CLAUDE_CODE, id)),
                    path,
                    attributes,
                    hasFolder));
  }

  /** Returns the id in a file's name, if it is that of a transcript. */
  static Optional<String> idIn(String name) {
    return name.endsWith(SUFFIX)
        ? Optional.of(name.substring(0, name.length() - SUFFIX.length())).filter(Refs::isUuid)
        : Optional.empty();
  }

  Place place() {
    return new Place(path, id());
  }

  String id() {
    return key.ref().id();
  }

  Path folder() {
    return path.resolveSibling(id());
  }
}
