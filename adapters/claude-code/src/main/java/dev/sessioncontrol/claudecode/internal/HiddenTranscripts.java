package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The transcripts that have no row, by the conversation that they belong to: those that were
 * continued in it, and its subagents' where an older release put them beside it. A listing notes
 * them in passing, since only they name that conversation. Thread-safe.
 */
final class HiddenTranscripts {
  private static final String SUBAGENT = "agent-";
  private static final String NONE = "";

  private final Map<Path, Set<Path>> unreadByProject = new HashMap<>();
  private final Map<Path, Set<Path>> byOwner = new HashMap<>();
  private final FileMemo<String> ownerIds = new FileMemo<>();

  /** Takes an entry of a project's folder. */
  void noteIfSubagent(Path path, String name) {
    if (name.startsWith(SUBAGENT) && name.endsWith(TranscriptFile.SUFFIX)) {
      note(path);
    }
  }

  synchronized void note(Path file) {
    unreadByProject.computeIfAbsent(file.getParent(), project -> new HashSet<>()).add(file);
  }

  /**
   * Returns those that belong to a transcript now.
   *
   * @param doubt is told of each in the project that cannot be read, and so may be anyone's
   */
  synchronized List<Path> of(Path transcript, Consumer<SessionControlException> doubt) {
    Set<Path> unread = unreadByProject.remove(transcript.getParent());
    for (Path file : unread == null ? Set.<Path>of() : unread) {
      StoreErrors.orReport(
          () ->
              ownerOf(file)
                  .ifPresent(
                      owner -> byOwner.computeIfAbsent(owner, key -> new TreeSet<>()).add(file)),
          failure -> {
            note(file);
            doubt.accept(failure);
          });
    }
    Set<Path> files = byOwner.get(transcript);
    if (files == null) {
      return List.of();
    }
    // One may have been deleted since, or taken up again as a conversation of its own.
    StoreErrors.orReport(
        () -> files.removeIf(file -> !ownerOf(file).equals(Optional.of(transcript))), doubt);
    return List.copyOf(files);
  }

  private Optional<Path> ownerOf(Path file) {
    return ownerIds
        .get(file, HiddenTranscripts::ownerId)
        .filter(Refs::isUuid)
        .map(id -> file.resolveSibling(id + TranscriptFile.SUFFIX));
  }

  private static String ownerId(Path file) {
    Optional<TranscriptFile> transcript = TranscriptFile.at(file);
    if (transcript.isEmpty()) {
      return firstSessionId(file);
    }
    TranscriptFacts facts =
        TranscriptFacts.read(transcript.get(), new FileEnds(RowReader.BYTES_AT_EACH_END));
    if (facts.continuedIn() != null) {
      return facts.continuedIn();
    }
    return facts.isSubagent() ? firstSessionId(file) : NONE;
  }

  private static String firstSessionId(Path file) {
    return JsonLines.readIfPresent(
            file,
            lines -> {
              JsonLines.Line first = lines.lineAt(0);
              return first == null
                  ? Optional.<String>empty()
                  : Optional.of(lines.parse(first, Set.of("sessionId")).path("sessionId").asText());
            })
        .orElse(NONE);
  }
}
