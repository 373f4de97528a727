package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One place where a search found its phrase.
 *
 * @since 0.2.0
 */
public final class SearchMatch {
  /**
   * Where the phrase stands: in the title, or in an entry of the same kind. A later release may add
   * kinds.
   */
  public enum Kind {
    TITLE,
    USER,
    ASSISTANT,
    TOOL_CALL,
    TOOL_RESULT;

    /** Returns the name in JSON, such as {@code tool_call}. */
    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Fields(Kind kind, String snippet, int start, int end, @Nullable Instant time) {}

  private final Fields fields;

  private SearchMatch(Fields fields) {
    this.fields = fields;
  }

  /**
   * Returns a match.
   *
   * @throws IndexOutOfBoundsException unless the start and the end lie in the snippet
   */
  public static SearchMatch of(
      Kind kind, String snippet, int start, int end, @Nullable Instant time) {
    Objects.checkFromToIndex(start, end, snippet.length());
    return new SearchMatch(new Fields(requireNonNull(kind, "kind"), snippet, start, end, time));
  }

  public Kind kind() {
    return fields.kind;
  }

  /**
   * Returns the phrase with the words around it, on one line. An ellipsis stands where the text
   * goes on.
   */
  public String snippet() {
    return fields.snippet;
  }

  /** Returns the index in the snippet at which the phrase starts. */
  public int start() {
    return fields.start;
  }

  /** Returns the index in the snippet just after the phrase. */
  public int end() {
    return fields.end;
  }

  /** Returns the time of the entry. */
  public Optional<Instant> time() {
    return Optional.ofNullable(fields.time);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SearchMatch that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the snippet. */
  @Override
  public String toString() {
    return "SearchMatch[" + kind() + time().map(time -> ", " + time).orElse("") + "]";
  }
}
