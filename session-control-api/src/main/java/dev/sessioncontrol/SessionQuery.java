package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Says which conversations to list. By default: the newest 50 active roots of every profile. The
 * {@link Builder} describes each filter.
 */
public final class SessionQuery {
  /** Which side of the archive to list. */
  public enum State {
    ACTIVE,
    ARCHIVED,
    ALL
  }

  private record Fields(
      Set<HarnessId> harnesses,
      @Nullable String profile,
      @Nullable Path cwd,
      @Nullable Path under,
      boolean missingCwd,
      @Nullable String search,
      State state,
      boolean children,
      @Nullable Instant updatedBefore,
      @Nullable Instant updatedAfter,
      int limit,
      @Nullable String cursor) {}

  private final Fields fields;

  private SessionQuery(Builder b) {
    this.fields =
        new Fields(
            b.harnesses,
            b.profile,
            b.cwd,
            b.under,
            b.missingCwd,
            b.search,
            b.state,
            b.children,
            b.updatedBefore,
            b.updatedAfter,
            b.limit,
            b.cursor);
  }

  /**
   * Starts a query for the newest 50 conversations of every harness, without archived ones and
   * children.
   */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a query with the values of this one. */
  public Builder toBuilder() {
    return builder()
        .harnesses(fields.harnesses)
        .profile(fields.profile)
        .cwd(fields.cwd)
        .under(fields.under)
        .missingCwd(fields.missingCwd)
        .search(fields.search)
        .state(fields.state)
        .children(fields.children)
        .updatedBefore(fields.updatedBefore)
        .updatedAfter(fields.updatedAfter)
        .limit(fields.limit)
        .cursor(fields.cursor);
  }

  /** Returns the harnesses to ask, in order of their ids. Empty means all. */
  public Set<HarnessId> harnesses() {
    return fields.harnesses;
  }

  public Optional<String> profile() {
    return Optional.ofNullable(fields.profile);
  }

  public Optional<Path> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  public Optional<Path> under() {
    return Optional.ofNullable(fields.under);
  }

  /**
   * Returns whether only the conversations of folders that are gone are wanted.
   *
   * @since 0.2.0
   */
  public boolean missingCwd() {
    return fields.missingCwd;
  }

  public Optional<String> search() {
    return Optional.ofNullable(fields.search);
  }

  public State state() {
    return fields.state;
  }

  public boolean children() {
    return fields.children;
  }

  public Optional<Instant> updatedBefore() {
    return Optional.ofNullable(fields.updatedBefore);
  }

  /**
   * Returns the time that a row's last activity must be after.
   *
   * @since 0.2.0
   */
  public Optional<Instant> updatedAfter() {
    return Optional.ofNullable(fields.updatedAfter);
  }

  /** Returns the most rows on a page. It does not cap a stream. */
  public int limit() {
    return fields.limit;
  }

  public Optional<String> cursor() {
    return Optional.ofNullable(fields.cursor);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionQuery that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionQuery[" + harnesses() + ", " + state() + ", limit " + limit() + "]";
  }

  /** Builds a query. A row must pass every filter that is set; {@code null} unsets one. */
  public static final class Builder {
    private Set<HarnessId> harnesses = Set.of();
    private @Nullable String profile;
    private @Nullable Path cwd;
    private @Nullable Path under;
    private boolean missingCwd;
    private @Nullable String search;
    private State state = State.ACTIVE;
    private boolean children;
    private @Nullable Instant updatedBefore;
    private @Nullable Instant updatedAfter;
    private int limit = 50;
    private @Nullable String cursor;

    private Builder() {}

    /** Asks only these harnesses. With none, all are asked. */
    public Builder harnesses(HarnessId... harnesses) {
      return harnesses(List.of(harnesses));
    }

    /** Asks only these harnesses. With none, all are asked. */
    public Builder harnesses(Collection<HarnessId> harnesses) {
      this.harnesses = Collections.unmodifiableSet(new TreeSet<>(harnesses));
      return this;
    }

    /** Keeps one profile's rows. A harness without profiles then has none. */
    public Builder profile(@Nullable String profile) {
      this.profile = profile == null ? null : profile.strip();
      return this;
    }

    /** Keeps the conversations of exactly this folder, compared by real path. */
    public Builder cwd(@Nullable Path cwd) {
      this.cwd = cwd;
      return this;
    }

    /** Keeps the conversations of this folder and of those below it. */
    public Builder under(@Nullable Path under) {
      this.under = under;
      return this;
    }

    /**
     * Keeps the conversations whose folder is known to be gone, on the host that lists them. A
     * folder that cannot be looked at is not gone, and neither is that of a row which has none. A
     * harness that is read through an endpoint makes the call fail with {@code BAD_ARGUMENT}.
     *
     * @since 0.2.0
     */
    public Builder missingCwd(boolean missingCwd) {
      this.missingCwd = missingCwd;
      return this;
    }

    /** Keeps the rows whose title holds this text, in any case. There are no wildcards. */
    public Builder search(@Nullable String search) {
      this.search = search == null || search.isBlank() ? null : search.strip();
      return this;
    }

    /** Sets which side of the archive to list. The default is {@link State#ACTIVE}. */
    public Builder state(State state) {
      this.state = requireNonNull(state, "state");
      return this;
    }

    /** Also lists the conversations that another one spawned. */
    public Builder children(boolean children) {
      this.children = children;
      return this;
    }

    /** Keeps the rows whose last activity was before this time. */
    public Builder updatedBefore(@Nullable Instant updatedBefore) {
      this.updatedBefore = updatedBefore;
      return this;
    }

    /**
     * Keeps the rows whose last activity was after this time.
     *
     * @since 0.2.0
     */
    public Builder updatedAfter(@Nullable Instant updatedAfter) {
      this.updatedAfter = updatedAfter;
      return this;
    }

    /**
     * Sets the most rows on a page, at least 1. The default is 50.
     *
     * <p>For {@link SessionControl#stream(SessionQuery)} this is only the size of its pages: the
     * stream goes on to the last row. {@link SessionControl#stream(SessionQuery, int)} caps it.
     */
    public Builder limit(int limit) {
      if (limit < 1) {
        throw Checks.badArgument("limit must be at least 1, but is " + limit + ".");
      }
      this.limit = limit;
      return this;
    }

    /** Continues from {@link SessionPage#nextCursor()}. The filters must be the same as then. */
    public Builder cursor(@Nullable String cursor) {
      this.cursor = cursor;
      return this;
    }

    /** Returns the query. Later changes to this builder do not affect it. */
    public SessionQuery build() {
      return new SessionQuery(this);
    }
  }
}
