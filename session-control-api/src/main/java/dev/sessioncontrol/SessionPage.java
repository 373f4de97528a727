package dev.sessioncontrol;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of a listing: newest first, with ties ordered by harness, profile and id. */
public final class SessionPage {
  private record Fields(
      List<SessionRow> sessions, @Nullable String nextCursor, List<SessionProblem> problems) {}

  private final Fields fields;

  private SessionPage(Builder b) {
    this.fields = new Fields(b.sessions, b.nextCursor, b.problems);
  }

  /** Starts a page with no rows, no problems and no next page. */
  public static Builder builder() {
    return new Builder();
  }

  public List<SessionRow> sessions() {
    return fields.sessions;
  }

  /** Returns the opaque cursor of the next page, if there are more rows. */
  public Optional<String> nextCursor() {
    return Optional.ofNullable(fields.nextCursor);
  }

  /** Returns what could not be read. While there is any, rows may be missing. */
  public List<SessionProblem> problems() {
    return fields.problems;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionPage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionPage[" + sessions().size() + " sessions, problems " + problems() + "]";
  }

  /** Builds a page, which starts out empty. */
  public static final class Builder {
    private List<SessionRow> sessions = List.of();
    private @Nullable String nextCursor;
    private List<SessionProblem> problems = List.of();

    private Builder() {}

    /** Sets the rows. Give them newest first, since they are not sorted here. */
    public Builder sessions(Collection<SessionRow> sessions) {
      this.sessions = List.copyOf(sessions);
      return this;
    }

    /** Sets the cursor of the next page, or {@code null} on the last page. */
    public Builder nextCursor(@Nullable String nextCursor) {
      this.nextCursor = nextCursor;
      return this;
    }

    /** Sets what could not be read. */
    public Builder problems(Collection<SessionProblem> problems) {
      this.problems = List.copyOf(problems);
      return this;
    }

    /** Returns the page. Later changes to this builder do not affect it. */
    public SessionPage build() {
      return new SessionPage(this);
    }
  }
}
