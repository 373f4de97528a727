package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import org.jspecify.annotations.Nullable;

/**
 * Says what to search for, and in which conversations. The phrase is literal, and matches in any
 * case and within words.
 *
 * <pre>{@code
 * SearchQuery query = SearchQuery.builder("flaky retry test").tools(true).build();
 * }</pre>
 *
 * @since 0.2.0
 */
public final class SearchQuery {
  /** The most characters that a phrase has. */
  public static final int MAX_TEXT_LENGTH = 1000;

  private record Fields(String text, SessionQuery filters, boolean tools) {}

  private final Fields fields;

  private SearchQuery(Builder b) {
    this.fields = new Fields(b.text, b.filters, b.tools);
  }

  /**
   * Returns a search of what was said in the active conversations, or throws as {@link #builder}.
   */
  public static SearchQuery of(String text) {
    return builder(text).build();
  }

  /**
   * Starts a search for a phrase. Spaces at its ends count.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if it is blank, or has more than {@value
   *     #MAX_TEXT_LENGTH} characters
   */
  public static Builder builder(String text) {
    return new Builder(text);
  }

  /** Starts a search with the values of this one. */
  public Builder toBuilder() {
    return builder(text()).filters(filters()).tools(tools());
  }

  /** Returns the phrase. */
  public String text() {
    return fields.text;
  }

  /** Returns which conversations are searched, the most hits on a page, and the cursor. */
  public SessionQuery filters() {
    return fields.filters;
  }

  /** Returns whether the calls and results of tools are searched too. */
  public boolean tools() {
    return fields.tools;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SearchQuery that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the phrase. */
  @Override
  public String toString() {
    return "SearchQuery[" + text().length() + " characters, " + filters() + "]";
  }

  /** Builds a search. */
  public static final class Builder {
    private final String text;
    private SessionQuery filters = SessionQuery.builder().build();
    private boolean tools;

    private Builder(String text) {
      Checks.require(
          requireNonNull(text, "text").length() <= MAX_TEXT_LENGTH,
          "text must have at most "
              + MAX_TEXT_LENGTH
              + " characters, but has "
              + text.length()
              + ". Search for a part of it.");
      Checks.require(!text.isBlank(), "text is empty. Give a word or a phrase to search for.");
      this.text = text;
    }

    /**
     * Sets which conversations are searched. Its limit counts hits, and its cursor is a search's.
     */
    public Builder filters(SessionQuery filters) {
      this.filters = requireNonNull(filters, "filters");
      return this;
    }

    /**
     * Continues from {@link SearchPage#nextCursor()}. All else but the limit must be as it was
     * then.
     */
    public Builder cursor(@Nullable String cursor) {
      return filters(filters.toBuilder().cursor(cursor).build());
    }

    /** Also searches the calls and results of tools. */
    public Builder tools(boolean tools) {
      this.tools = tools;
      return this;
    }

    /** Returns the search. Later changes to this builder do not affect it. */
    public SearchQuery build() {
      return new SearchQuery(this);
    }
  }
}
