package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The folders that hold transcripts, one for each working folder. Their names cannot be decoded.
 *
 * @param closed those that this user may not look into, as one run with sudo leaves behind
 */
record Projects(List<Path> open, List<Path> closed) {
  static Projects of(ClaudeCodeHome home) {
    List<Path> open = new ArrayList<>();
    List<Path> closed = new ArrayList<>();
    for (Path entry : StoreFiles.entries(home.store())) {
      if (isProject(entry)) {
        (Files.isReadable(entry) && Files.isExecutable(entry) ? open : closed).add(entry);
      }
    }
    return new Projects(open, closed);
  }

  /** Returns each copy of a conversation's transcript, newest first. One is usual. */
  List<TranscriptFile> transcripts(String id) {
    return entries(id + TranscriptFile.SUFFIX).stream()
        .flatMap(file -> TranscriptFile.at(file).stream())
        .sorted(Comparator.comparing(TranscriptFile::key))
        .toList();
  }

  /** Returns the copy that counts, or nothing if there certainly is none. */
  Optional<TranscriptFile> newestTranscript(String id) {
    List<TranscriptFile> copies = transcripts(id);
    if (copies.isEmpty()) {
      checkAllReadable();
    }
    return copies.stream().findFirst();
  }

  /** Returns what has this name in any project, once each, though a link may lead to it twice. */
  List<Path> entries(String name) {
    Set<Path> seen = new HashSet<>();
    return open.stream()
        .filter(project -> StoreFiles.exists(project.resolve(name)))
        .filter(project -> seen.add(Folders.real(project)))
        .map(project -> project.resolve(name))
        .toList();
  }

  /** Keeps a conversation from being called absent while there is a place where it may be. */
  void checkAllReadable() {
    if (!closed.isEmpty()) {
      throw denied(closed.get(0));
    }
  }

  static SessionControlException denied(Path project) {
    return StoreErrors.unreadable(project, "permission denied", null);
  }

  /** A link that leads nowhere, or in a circle, holds nothing. */
  private static boolean isProject(Path entry) {
    return StoreFiles.stat(entry, LinkOption.NOFOLLOW_LINKS)
        .filter(
            found -> found.isDirectory() || (!found.isRegularFile() && Files.isDirectory(entry)))
        .isPresent();
  }
}
