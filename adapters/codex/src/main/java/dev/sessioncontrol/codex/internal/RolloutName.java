package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a rollout, which is its identity: the same file has many paths, through links and
 * Windows prefixes, and may be compressed.
 *
 * @param plain the file name without {@code .zst}
 * @param revision the second id in the name of a rollout that a revert added
 */
record RolloutName(String plain, String day, String thread, @Nullable String revision)
    implements Comparable<RolloutName> {
  static final String COMPRESSED = ".zst";

  private static final int THREAD_START = "rollout-2026-01-02T03-04-05-".length();
  private static final int THREAD_END = THREAD_START + 36;

  private static final String ID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final Pattern GRAMMAR =
      Pattern.compile(
          "(rollout-(\\d{4}-\\d\\d-\\d\\d)T\\d\\d-\\d\\d-\\d\\d-(%s)(?:_(%s))?\\.jsonl)(?:\\.zst)?"
              .formatted(ID, ID));

  /** Reads a file's name, or the end of a path with either kind of separator. */
  static Optional<RolloutName> parse(String path) {
    Matcher name =
        GRAMMAR.matcher(
            path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1));
    return name.matches()
        ? Optional.of(
            new RolloutName(
                name.group(1),
                name.group(2),
                name.group(3).toLowerCase(Locale.ROOT),
                name.group(4)))
        : Optional.empty();
  }

  /**
   * Returns what stands where a rollout's name has its thread, which is cheaper than to parse it.
   */
  static String threadIn(String fileName) {
    return fileName.length() < THREAD_END ? "" : fileName.substring(THREAD_START, THREAD_END);
  }

  /** Returns the id by which a fork refers to this rollout. */
  String historyId() {
    return requireNonNullElse(revision, thread);
  }

  /** Returns the folder where Codex puts this rollout while it is active. */
  Path activeFolder(CodexHome home) {
    return home.sessions().resolve(day.replace('-', '/'));
  }

  /** Oldest first. */
  @Override
  public int compareTo(RolloutName other) {
    return plain.compareTo(other.plain);
  }
}
