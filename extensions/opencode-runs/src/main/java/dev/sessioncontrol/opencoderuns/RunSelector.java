package dev.sessioncontrol.opencoderuns;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a run by the first that is set of session, branch, issue and cwd. If that one matches no
 * run the call is {@code NOT_FOUND}: the others are not tried.
 */
public final class RunSelector {
  private final @Nullable String session;
  private final @Nullable String branch;
  private final @Nullable Integer issue;
  private final @Nullable Path cwd;

  private RunSelector(Builder builder) {
    this.session = builder.session;
    this.branch = builder.branch;
    this.issue = builder.issue;
    this.cwd = builder.cwd;
  }

  /** Returns a selector of this very run. */
  public static RunSelector of(Run run) {
    return builder().session(run.session()).build();
  }

  public static Builder builder() {
    return new Builder();
  }

  public Optional<String> session() {
    return Optional.ofNullable(session);
  }

  public Optional<String> branch() {
    return Optional.ofNullable(branch);
  }

  public Optional<Integer> issue() {
    return Optional.ofNullable(issue);
  }

  public Optional<Path> cwd() {
    return Optional.ofNullable(cwd);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunSelector that
        && Objects.equals(session, that.session)
        && Objects.equals(branch, that.branch)
        && Objects.equals(issue, that.issue)
        && Objects.equals(cwd, that.cwd);
  }

  @Override
  public int hashCode() {
    return Objects.hash(session, branch, issue, cwd);
  }

  @Override
  public String toString() {
    return "RunSelector["
        + session()
            .or(this::branch)
            .or(() -> issue().map(number -> "#" + number))
            .or(() -> cwd().map(Path::toString))
            .orElse("")
        + "]";
  }

  /** Builds a selector. Only null is unset: an empty name is one that misses. */
  public static final class Builder {
    private @Nullable String session;
    private @Nullable String branch;
    private @Nullable Integer issue;
    private @Nullable Path cwd;

    private Builder() {}

    /** Chooses the run with this {@link Run#session()}. */
    public Builder session(@Nullable String session) {
      this.session = session;
      return this;
    }

    public Builder branch(@Nullable String branch) {
      this.branch = branch;
      return this;
    }

    /** Chooses the run of this issue. The call fails if more than one run has it. */
    public Builder issue(@Nullable Integer issue) {
      this.issue = issue;
      return this;
    }

    /** Chooses the run of the branch that is checked out there, if it works in that checkout. */
    public Builder cwd(@Nullable Path cwd) {
      this.cwd = cwd;
      return this;
    }

    public RunSelector build() {
      return new RunSelector(this);
    }
  }
}
