package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to start, and where. The {@link Builder} describes each value. */
public final class RunRequest {
  private final Path cwd;
  private final @Nullable String branch;
  private final @Nullable String purpose;
  private final @Nullable String model;
  private final @Nullable String issue;
  private final @Nullable String text;
  private final boolean forceNew;

  private RunRequest(Builder builder) {
    this.cwd = builder.cwd;
    this.branch = builder.branch;
    this.purpose = builder.purpose;
    this.model = builder.model;
    this.issue = builder.issue;
    this.text = builder.text;
    this.forceNew = builder.forceNew;
  }

  /** Starts a request for the folder that the run will work in. */
  public static Builder builder(Path cwd) {
    return new Builder(cwd);
  }

  public Path cwd() {
    return cwd;
  }

  public Optional<String> branch() {
    return Optional.ofNullable(branch);
  }

  public Optional<String> purpose() {
    return Optional.ofNullable(purpose);
  }

  public Optional<String> model() {
    return Optional.ofNullable(model);
  }

  public Optional<String> issue() {
    return Optional.ofNullable(issue);
  }

  public Optional<String> text() {
    return Optional.ofNullable(text);
  }

  public boolean forceNew() {
    return forceNew;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunRequest that
        && cwd.equals(that.cwd)
        && Objects.equals(branch, that.branch)
        && Objects.equals(purpose, that.purpose)
        && Objects.equals(model, that.model)
        && Objects.equals(issue, that.issue)
        && Objects.equals(text, that.text)
        && forceNew == that.forceNew;
  }

  @Override
  public int hashCode() {
    return Objects.hash(cwd, branch, purpose, model, issue, text, forceNew);
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "RunRequest[" + cwd + purpose().map(name -> ", " + name).orElse("") + "]";
  }

  /** Builds a request. With nothing set, it asks for an empty conversation to attach to. */
  public static final class Builder {
    private final Path cwd;
    private @Nullable String branch;
    private @Nullable String purpose;
    private @Nullable String model;
    private @Nullable String issue;
    private @Nullable String text;
    private boolean forceNew;

    private Builder(Path cwd) {
      this.cwd = requireNonNull(cwd, "cwd");
    }

    /** Names the branch. By default it is the one that is checked out in the folder. */
    public Builder branch(@Nullable String branch) {
      this.branch = branch;
      return this;
    }

    /** Names the configured purpose, which picks the command to submit. */
    public Builder purpose(@Nullable String purpose) {
      this.purpose = purpose;
      return this;
    }

    /** Sets the model, as {@code provider/model}. By default it is the configuration's. */
    public Builder model(@Nullable String model) {
      this.model = model;
      return this;
    }

    /** Sets the issue as it was typed. All but a positive number counts as none, with a warning. */
    public Builder issue(@Nullable String issue) {
      this.issue = issue;
      return this;
    }

    /** Sets the command's text. It goes in the driver's arguments, so it must hold no secret. */
    public Builder text(@Nullable String text) {
      this.text = text;
      return this;
    }

    /** Starts a run even if the branch's is working. That one is not stopped. */
    public Builder forceNew(boolean forceNew) {
      this.forceNew = forceNew;
      return this;
    }

    public RunRequest build() {
      return new RunRequest(this);
    }
  }
}
