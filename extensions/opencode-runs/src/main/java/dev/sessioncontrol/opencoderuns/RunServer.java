package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shared server, as it was at the time of a call. */
public final class RunServer {
  private final URI url;
  private final @Nullable String version;
  private final @Nullable Long pid;
  private final @Nullable Path logPath;

  private RunServer(Builder builder) {
    this.url = builder.url;
    this.version = builder.version;
    this.pid = builder.pid;
    this.logPath = builder.logPath;
  }

  public static Builder builder(URI url) {
    return new Builder(url);
  }

  public URI url() {
    return url;
  }

  /** Returns whether it answered, and so has a {@link #version()}. */
  public boolean healthy() {
    return version != null;
  }

  /** Returns OpenCode's version. */
  public Optional<String> version() {
    return Optional.ofNullable(version);
  }

  /** Returns its process id, if it was started from this state folder and still runs. */
  public Optional<Long> pid() {
    return Optional.ofNullable(pid);
  }

  /** Returns the file with its output, if it has a {@link #pid()}. */
  public Optional<Path> logPath() {
    return Optional.ofNullable(logPath);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunServer that
        && url.equals(that.url)
        && Objects.equals(version, that.version)
        && Objects.equals(pid, that.pid)
        && Objects.equals(logPath, that.logPath);
  }

  @Override
  public int hashCode() {
    return Objects.hash(url, version, pid, logPath);
  }

  @Override
  public String toString() {
    return "RunServer[" + url + (healthy() ? "" : ", not answering") + "]";
  }

  /** Builds a server, which is not healthy unless it is given a version. */
  public static final class Builder {
    private final URI url;
    private @Nullable String version;
    private @Nullable Long pid;
    private @Nullable Path logPath;

    private Builder(URI url) {
      this.url = requireNonNull(url, "url");
    }

    public Builder version(@Nullable String version) {
      this.version = version;
      return this;
    }

    public Builder pid(@Nullable Long pid) {
      this.pid = pid;
      return this;
    }

    public Builder logPath(@Nullable Path logPath) {
      this.logPath = logPath;
      return this;
    }

    public RunServer build() {
      return new RunServer(this);
    }
  }
}
