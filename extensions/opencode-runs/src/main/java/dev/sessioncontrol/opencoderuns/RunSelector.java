package dev.sessioncontrol.opencoderuns;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a run by the first that is set of session, branch, issue and folder. If that one matches
 * no run the call is {@code NOT_FOUND}: the others are not tried.
 */
public final class RunSelector {
  private final @Nullable String session;
  private final @Nullable String branch;
  private final @Nullable Integer issue;
  private final @Nullable Path folder;

  private RunSelector(Builder builder) {
    this.session = builder.session;
    this.branch = builder.branch;
    this.issue = builder.issue;
    this.folder = builder.folder;
  }

  /** Returns a selector of this very run. */
  public static RunSelector of(Run run) {
    return builder().session(run.sessionId()).build();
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

  public Optional<Path> folder() {
    return Optional.ofNullable(folder);
  }

  /** Builds a selector. Only null is unset: an empty name is one that misses. */
  public static final class Builder {
    private @Nullable String session;
    private @Nullable String branch;
    private @Nullable Integer issue;
    private @Nullable Path folder;

    private Builder() {}

    public Builder session(@Nullable String session) {
      this.session = session;
      return this;
    }

    public Builder branch(@Nullable String branch) {
      this.branch = branch;
      return this;
    }

    public Builder issue(@Nullable Integer issue) {
      this.issue = issue;
      return this;
    }

    /** Chooses the run of the branch that is checked out there, if it works in that checkout. */
    public Builder folder(@Nullable Path folder) {
      this.folder = folder;
      return this;
    }

    public RunSelector build() {
      return new RunSelector(this);
    }
  }
}
