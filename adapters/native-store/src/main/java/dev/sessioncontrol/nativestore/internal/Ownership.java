package dev.sessioncontrol.nativestore.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says which conversation a file belongs to. A fixed list of suffixes would leave a future member
 * of the family behind, and {@code a.*} would take the files of a conversation named {@code a.b}.
 */
record Ownership(Layout layout) {
  /** What supercode 0.5.150 keeps beside a transcript, and the folder that its own verbs forget. */
  static final List<String> SUFFIXES =
      List.of(
          Layout.META,
          Layout.JOURNAL,
          ".sidecar.jsonl",
          ".reduction.json",
          ".events.jsonl",
          Layout.USAGE_LOG,
          ".model_change.jsonl",
          ".git.json",
          ".goal.json",
          Layout.FORK_NOTE,
          ".tree.json",
          ".plan.json",
          ".claude-runtime.json",
          ".subagents",
          ".sidecar.spill");

  /** The copy of a transcript that an upgrade of its format keeps. */
  private static final Pattern BACKUP = Pattern.compile("(.+)\\.v\\d+\\.jsonl");

  private static final int LONGEST_LINE = 16 * 1024 * 1024;

  /** Returns the name of the file's conversation; nothing for a file that belongs to none. */
  Optional<String> ownerOf(String fileName) {
    Optional<String> stem = stem(fileName, Layout.TRANSCRIPT);
    if (stem.filter(layout::hasMeta).isPresent()) {
      return stem;
    }
    Optional<String> known = ownerBySuffix(fileName);
    if (known.isPresent()) {
      return known;
    }
    Optional<String> nearest = nearestConversation(stem.orElse(fileName));
    return stem.filter(own -> nearest.isEmpty() || holdsMessages(fileName)).or(() -> nearest);
  }

  /** Returns the owner that a file's name alone implies, if it has one of the known suffixes. */
  static Optional<String> ownerBySuffix(String fileName) {
    Matcher backup = BACKUP.matcher(fileName);
    return backup.matches()
        ? Optional.of(backup.group(1))
        : SUFFIXES.stream().flatMap(suffix -> stem(fileName, suffix).stream()).findFirst();
  }

  static Optional<String> stem(String fileName, String suffix) {
    return fileName.endsWith(suffix) && fileName.length() > suffix.length()
        ? Optional.of(fileName.substring(0, fileName.length() - suffix.length()))
        : Optional.empty();
  }

  /** Returns the longest name that ends at a dot of the text and has a meta or a transcript. */
  private Optional<String> nearestConversation(String text) {
    for (int dot = text.lastIndexOf('.'); dot > 0; dot = text.lastIndexOf('.', dot - 1)) {
      String name = text.substring(0, dot);
      String transcript = name + Layout.TRANSCRIPT;
      if (NativeIds.isValid(name)
          && (layout.hasMeta(name)
              || (ownerBySuffix(transcript).isEmpty() && holdsMessages(transcript)))) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  /** Tells the transcript of a neighbour that has no meta from a log that we do not know. */
  private boolean holdsMessages(String fileName) {
    return Whereabouts.of(layout, fileName).stream()
        .filter(copy -> copy.attributes().isRegularFile() || Files.isRegularFile(copy.path()))
        .anyMatch(
            copy -> Whereabouts.read(layout, copy, Ownership::startsWithMessage).orElse(true));
  }

  private static boolean startsWithMessage(Path file) throws IOException {
    try (Lines lines = new Lines(StoreFiles.open(file), LONGEST_LINE)) {
      JsonNode record = Json.parse(requireNonNullElse(lines.next(), "{}"));
      // What cannot be made out is taken for a neighbour's, and so left alone.
      return !record.isObject() || record.has("role");
    }
  }
}
