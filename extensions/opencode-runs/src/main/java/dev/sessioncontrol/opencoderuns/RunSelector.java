package dev.sessioncontrol.opencoderuns;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a run by the first that is set of session, branch, issue and cwd. If that one matches no
 * run the call is {@code NOT_FOUND}: the others are not tried.
 */
public final class RunSelector {
  private record Fields(
      @Nullable String session,
      @Nullable String branch,
      @Nullable Integer issue,
      @Nullable Path cwd) {}

  private final Fields fields;

  private RunSelector(Builder b) {
    this.fields = new Fields(b.session, b.branch, b.issue, b.cwd);
  }

  /** Returns a selector of this very run. */
  public static RunSelector of(Run run) {
    return builder().session(run.session()).build();
  }

  /** Starts a selector with nothing set. */
  public static Builder builder() {
    return new Builder();
  }

  public Optional<String> session() {
    return Optional.ofNullable(fields.session);
  }

  public Optional<String> branch() {
    return Optional.ofNullable(fields.branch);
  }

  public Optional<Integer> issue() {
    return Optional.ofNullable(fields.issue);
  }

  public Optional<Path> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunSelector that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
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

    /** Chooses the run of the git branch with this name. */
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

    /** Returns the selector. Later changes to this builder do not affect it. */
    public RunSelector build() {
      return new RunSelector(this);
    }
  }
}
