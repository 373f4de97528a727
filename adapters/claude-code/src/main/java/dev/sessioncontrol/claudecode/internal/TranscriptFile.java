package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A transcript as one look at it found it.
 *
 * @param hasFolder whether a folder of the same name lies beside it
 */
record TranscriptFile(SortKey key, Path path, BasicFileAttributes attributes, boolean hasFolder) {
  static final String SUFFIX = ".jsonl";

  static Optional<TranscriptFile> at(Path path) {
    return at(path, StoreFiles.name(path), id -> Files.isDirectory(path.resolveSibling(id)));
  }

  /**
   * Returns nothing for a file that does not have a transcript's name, nor for an absent or empty
   * one, which is no conversation to Claude Code either.
   */
  static Optional<TranscriptFile> at(Path path, String name, Predicate<String> hasFolder) {
    String id = name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : "";
    if (!Refs.isUuid(id)) {
      return Optional.empty();
    }
    return StoreFiles.stat(path, LinkOption.NOFOLLOW_LINKS)
        .filter(found -> found.size() > 0 || !found.isRegularFile())
        .map(
            found -> {
              SessionRef ref = SessionRef.of(HarnessId.CLAUDE_CODE, id);
              SortKey key = SortKey.of(StoreFiles.modified(found), ref);
              return new TranscriptFile(key, path, found, hasFolder.test(id));
            });
  }

  /** Returns the lines at its ends, as {@link FileEnds#read} gives them. */
  List<Window> windows(FileEnds ends) {
    return ends.read(path, attributes).stream().map(Window::new).toList();
  }

  /** Reads its row afresh, for the proof of a copy. */
  Observation.Builder observe(ClaudeCodeHome home) {
    RowReader.Stored stored = RowReader.fresh().read(this);
    SessionRow row = PinnedIds.orUnknown(() -> Jobs.pins(home)).mark(stored.row());
    return AbstractAttempt.observation(Observation.Role.TARGET, row)
        .storedTitle(stored.customTitle())
        .traces(List.of(Trace.flag("transcript", row.archived())));
  }

  TranscriptFile withFolder() {
    return new TranscriptFile(key, path, attributes, true);
  }

  String id() {
    return key.ref().id();
  }

  Path folder() {
    return path.resolveSibling(id());
  }
}
