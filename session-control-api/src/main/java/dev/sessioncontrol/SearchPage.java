package dev.sessioncontrol;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One page of a search, in the order of a listing: newest first.
 *
 * @since 0.2.0
 */
public final class SearchPage {
  private record Fields(
      List<SearchHit> hits, @Nullable String nextCursor, List<SessionProblem> problems) {}

  private final Fields fields;

  private SearchPage(Fields fields) {
    this.fields = fields;
  }

  /** Returns a page of hits. The cursor is {@code null} on the last page. */
  public static SearchPage of(
      Collection<SearchHit> hits,
      @Nullable String nextCursor,
      Collection<SessionProblem> problems) {
    return new SearchPage(new Fields(List.copyOf(hits), nextCursor, List.copyOf(problems)));
  }

  public List<SearchHit> hits() {
    return fields.hits;
  }

  /**
   * Returns the opaque cursor of the next page, if conversations are left to search. They may have
   * no hit.
   */
  public Optional<String> nextCursor() {
    return Optional.ofNullable(fields.nextCursor);
  }

  /** Returns what could not be read. While there is any, hits may be missing. */
  public List<SessionProblem> problems() {
    return fields.problems;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SearchPage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SearchPage[" + hits().size() + " hits, problems " + problems() + "]";
  }
}
