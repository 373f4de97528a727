package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A branch's conversation on the shared server. */
public final class Run {
  private record Fields(
      String session,
      String branch,
      Path cwd,
      URI url,
      Instant startedAt,
      RunStatus status,
      @Nullable String code,
      @Nullable Integer issue,
      @Nullable String purpose,
      @Nullable String model,
      @Nullable Long driverPid,
      @Nullable Path logPath,
      @Nullable Instant stoppedAt) {}

  private final Fields fields;

  private Run(Builder b) {
    this.fields =
        new Fields(
            b.session,
            b.branch,
            b.cwd,
            b.url,
            b.startedAt,
            b.status,
            b.code,
            b.issue,
            b.purpose,
            b.model,
            b.driverPid,
            b.logPath,
            b.stoppedAt);
  }

  /**
   * Starts describing a run, as for a test. To start a real one, use {@link OpenCodeRuns#start}.
   */
  public static Builder builder(
      String session, String branch, Path cwd, URI url, Instant startedAt) {
    return new Builder(session, branch, cwd, url, startedAt);
  }

  /** Starts a run with the values of this one. */
  public Builder toBuilder() {
    return builder(session(), branch(), cwd(), url(), startedAt())
        .status(fields.status)
        .code(fields.code)
        .issue(fields.issue)
        .purpose(fields.purpose)
        .model(fields.model)
        .driverPid(fields.driverPid)
        .logPath(fields.logPath)
        .stoppedAt(fields.stoppedAt);
  }

  /** Returns OpenCode's id of the conversation. */
  public String session() {
    return fields.session;
  }

  public String branch() {
    return fields.branch;
  }

  /** Returns the folder that it works in. */
  public Path cwd() {
    return fields.cwd;
  }

  /** Returns the URL of its server. */
  public URI url() {
    return fields.url;
  }

  public Instant startedAt() {
    return fields.startedAt;
  }

  /** Returns the status at the time of the call that gave this run. */
  public RunStatus status() {
    return fields.status;
  }

  /** Returns the work item that the branch names: {@code OPS110} for {@code OPS110-login}. */
  public Optional<String> code() {
    return Optional.ofNullable(fields.code);
  }

  /** Returns the number of the issue that it was started for. */
  public Optional<Integer> issue() {
    return Optional.ofNullable(fields.issue);
  }

  /** Returns the name of the purpose that it was started with. */
  public Optional<String> purpose() {
    return Optional.ofNullable(fields.purpose);
  }

  /** Returns the model, as {@code provider/model}. */
  public Optional<String> model() {
    return Optional.ofNullable(fields.model);
  }

  /**
   * Returns the process id of the driver, the {@code opencode run} that submitted the command. By
   * now it may belong to another process.
   */
  public Optional<Long> driverPid() {
    return Optional.ofNullable(fields.driverPid);
  }

  /** Returns the file with the driver's output. On OpenCode 2 there is no driver, and no file. */
  public Optional<Path> logPath() {
    return Optional.ofNullable(fields.logPath);
  }

  /**
   * Returns when {@link OpenCodeRuns#stop} last ended it, even if it has been taken up since. A run
   * that ends by itself has no such time.
   */
  public Optional<Instant> stoppedAt() {
    return Optional.ofNullable(fields.stoppedAt);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Run that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "Run[" + session() + " on " + branch() + ", " + status() + "]";
  }

  /** Builds a run, whose status is {@link RunStatus#UNKNOWN} unless set. */
  public static final class Builder {
    private final String session;
    private final String branch;
    private final Path cwd;
    private final URI url;
    private final Instant startedAt;
    private RunStatus status = RunStatus.UNKNOWN;
    private @Nullable String code;
    private @Nullable Integer issue;
    private @Nullable String purpose;
    private @Nullable String model;
    private @Nullable Long driverPid;
    private @Nullable Path logPath;
    private @Nullable Instant stoppedAt;

    private Builder(String session, String branch, Path cwd, URI url, Instant startedAt) {
      this.session = requireNonNull(session, "session");
      this.branch = requireNonNull(branch, "branch");
      this.cwd = requireNonNull(cwd, "cwd");
      this.url = requireNonNull(url, "url");
      this.startedAt = requireNonNull(startedAt, "startedAt");
    }

    /** Sets what the run is doing. The default is {@link RunStatus#UNKNOWN}. */
    public Builder status(RunStatus status) {
      this.status = requireNonNull(status, "status");
      return this;
    }

    /** Sets the work item that the branch names, such as {@code OPS110}. */
    public Builder code(@Nullable String code) {
      this.code = code;
      return this;
    }

    /** Sets the number of the issue that the run was started for. */
    public Builder issue(@Nullable Integer issue) {
      this.issue = issue;
      return this;
    }

    /** Sets the name of the purpose that the run was started with. */
    public Builder purpose(@Nullable String purpose) {
      this.purpose = purpose;
      return this;
    }

    /** Sets the model, as {@code provider/model}. */
    public Builder model(@Nullable String model) {
      this.model = model;
      return this;
    }

    /** Sets the process id of the {@code opencode run} that submitted the command. */
    public Builder driverPid(@Nullable Long driverPid) {
      this.driverPid = driverPid;
      return this;
    }

    /** Sets the file that holds the output of that {@code opencode run}. */
    public Builder logPath(@Nullable Path logPath) {
      this.logPath = logPath;
      return this;
    }

    /** Sets when {@link OpenCodeRuns#stop} last ended the run. */
    public Builder stoppedAt(@Nullable Instant stoppedAt) {
      this.stoppedAt = stoppedAt;
      return this;
    }

    /** Returns the run. Later changes to this builder do not affect it. */
    public Run build() {
      return new Run(this);
    }
  }
}
