package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to start, and where. The {@link Builder} describes each value. */
public final class RunRequest {
  private record Fields(
      Path cwd,
      @Nullable String branch,
      @Nullable String purpose,
      @Nullable String model,
      @Nullable String issue,
      @Nullable String text,
      boolean forceNew) {}

  private final Fields fields;

  private RunRequest(Builder b) {
    this.fields = new Fields(b.cwd, b.branch, b.purpose, b.model, b.issue, b.text, b.forceNew);
  }

  /** Starts a request for the folder that the run will work in. */
  public static Builder builder(Path cwd) {
    return new Builder(cwd);
  }

  public Path cwd() {
    return fields.cwd;
  }

  public Optional<String> branch() {
    return Optional.ofNullable(fields.branch);
  }

  public Optional<String> purpose() {
    return Optional.ofNullable(fields.purpose);
  }

  public Optional<String> model() {
    return Optional.ofNullable(fields.model);
  }

  public Optional<String> issue() {
    return Optional.ofNullable(fields.issue);
  }

  public Optional<String> text() {
    return Optional.ofNullable(fields.text);
  }

  public boolean forceNew() {
    return fields.forceNew;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunRequest that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "RunRequest[" + fields.cwd + purpose().map(name -> ", " + name).orElse("") + "]";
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

    /** Returns the request. Later changes to this builder do not affect it. */
    public RunRequest build() {
      return new RunRequest(this);
    }
  }
}
