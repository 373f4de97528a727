package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shared server, as it was at the time of a call. */
public final class RunServer {
  private record Fields(
      URI url, @Nullable String version, @Nullable Long pid, @Nullable Path logPath) {}

  private final Fields fields;

  private RunServer(Builder b) {
    this.fields = new Fields(b.url, b.version, b.pid, b.logPath);
  }

  /** Starts describing the server at this URL. It starts no server. */
  public static Builder builder(URI url) {
    return new Builder(url);
  }

  public URI url() {
    return fields.url;
  }

  /** Returns whether it answered, and so has a {@link #version()}. */
  public boolean healthy() {
    return fields.version != null;
  }

  /** Returns OpenCode's version. */
  public Optional<String> version() {
    return Optional.ofNullable(fields.version);
  }

  /** Returns its process id, if it was started from this state folder and ran at the call. */
  public Optional<Long> pid() {
    return Optional.ofNullable(fields.pid);
  }

  /** Returns the file with its output, if it has a {@link #pid()}. */
  public Optional<Path> logPath() {
    return Optional.ofNullable(fields.logPath);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunServer that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "RunServer[" + fields.url + (healthy() ? "" : ", not answering") + "]";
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

    /** Sets the version that OpenCode answered with, which marks the server as healthy. */
    public Builder version(@Nullable String version) {
      this.version = version;
      return this;
    }

    /** Sets the server's process id. */
    public Builder pid(@Nullable Long pid) {
      this.pid = pid;
      return this;
    }

    /** Sets the file that holds the server's output. */
    public Builder logPath(@Nullable Path logPath) {
      this.logPath = logPath;
      return this;
    }

    /** Returns the description of the server. Later changes to this builder do not affect it. */
    public RunServer build() {
      return new RunServer(this);
    }
  }
}
