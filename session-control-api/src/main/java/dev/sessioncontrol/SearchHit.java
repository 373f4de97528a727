package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A conversation that holds the phrase of a search.
 *
 * @since 0.2.0
 */
public final class SearchHit {
  /** The most matches that a hit has. */
  public static final int MAX_MATCHES = 3;

  private record Fields(SessionRow row, List<SearchMatch> matches) {}

  private final Fields fields;

  private SearchHit(Fields fields) {
    this.fields = fields;
  }

  /** Returns a hit: a conversation, and the places in it that hold the phrase. */
  public static SearchHit of(SessionRow row, Collection<SearchMatch> matches) {
    return new SearchHit(new Fields(requireNonNull(row, "row"), List.copyOf(matches)));
  }

  public SessionRow row() {
    return fields.row;
  }

  /**
   * Returns a match for each entry that holds the phrase, oldest first. Of more than {@value
   * #MAX_MATCHES} they are the latest, since a conversation is read from its end. The title has a
   * match only if no entry does.
   */
  public List<SearchMatch> matches() {
    return fields.matches;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SearchHit that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SearchHit[" + row().ref() + ", " + matches() + "]";
  }
}
