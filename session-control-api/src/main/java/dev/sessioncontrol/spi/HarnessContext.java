package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.internal.ProgramSearch;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings of one harness. An adapter reads nothing of the process's own environment. */
public final class HarnessContext {
  private final HarnessId harness;
  private final Environment environment;
  private final @Nullable Path home;
  private final @Nullable Path program;
  private final @Nullable URI endpoint;
  private final @Nullable Credentials credentials;
  private final SessionDoor.@Nullable Kind preferredDoor;
  private final boolean privateServers;

  private HarnessContext(Builder builder) {
    this.harness = builder.harness;
    this.environment = builder.environment;
    this.home = builder.home;
    this.program = builder.program;
    this.endpoint = builder.endpoint;
    this.credentials = builder.credentials;
    this.preferredDoor = builder.preferredDoor;
    this.privateServers = builder.privateServers;
  }

  /** Starts the settings of a harness, with an empty environment and nothing configured. */
  public static Builder builder(HarnessId harness) {
    return new Builder(harness);
  }

  /**
   * Starts a context with the values of this one.
   *
   * @since 0.2.0
   */
  public Builder toBuilder() {
    return builder(harness)
        .environment(environment())
        .home(home)
        .program(program)
        .endpoint(endpoint)
        .credentials(credentials)
        .preferredDoor(preferredDoor)
        .privateServers(privateServers);
  }

  public HarnessId harness() {
    return harness;
  }

  /** Returns the variables that both locate stores and are passed to child processes. */
  public Map<String, String> environment() {
    return environment.variables();
  }

  /** Returns a variable of the environment. Blank counts as unset. */
  public Optional<String> variable(String name) {
    return environment.variable(name);
  }

  /** Returns a variable that names a file or a folder, made absolute. */
  public Optional<Path> pathVariable(String name) {
    return environment.path(name);
  }

  /** Returns the environment's {@code HOME} or {@code USERPROFILE}. On Windows the latter wins. */
  public Optional<Path> userHome() {
    return environment.userHome();
  }

  /**
   * Returns the configured location of the harness's conversations, for reading. A door uses that
   * of its mutation, which may be another.
   */
  public Optional<Path> home() {
    return Optional.ofNullable(home);
  }

  /** Returns the program that was set on the control's builder. See {@link #locateProgram}. */
  public Optional<Path> program() {
    return Optional.ofNullable(program);
  }

  /**
   * Looks for the harness's program, and returns its absolute path: the configured one, else that
   * of {@code SESSION_CONTROL_<HARNESS>_BIN}, else that of one of the other variables, else the
   * first of this name in the absolute folders of the environment's {@code PATH}, with {@code
   * PATHEXT} on Windows. A setting that names no program is not passed over.
   *
   * @throws SessionControlException {@code NOT_INSTALLED}
   */
  public Path locateProgram(String name, String... otherVariables) {
    return new ProgramSearch(environment())
        .locate(harness.value(), program(), name, otherVariables)
        .path();
  }

  /** Returns the harness's running server, if one was configured. */
  public Optional<URI> endpoint() {
    return Optional.ofNullable(endpoint);
  }

  /** Returns what the harness's server asks for, if that was configured. */
  public Optional<Credentials> credentials() {
    return Optional.ofNullable(credentials);
  }

  /** Returns the kind of door that the control tries first, if one was configured. */
  public Optional<SessionDoor.Kind> preferredDoor() {
    return Optional.ofNullable(preferredDoor);
  }

  /** Returns whether the adapter may start a server of the harness for its own use. */
  public boolean privateServers() {
    return privateServers;
  }

  /** Builds a context, which starts with an empty environment. */
  public static final class Builder {
    private final HarnessId harness;
    private Environment environment = new Environment(Map.of());
    private @Nullable Path home;
    private @Nullable Path program;
    private @Nullable URI endpoint;
    private @Nullable Credentials credentials;
    private SessionDoor.@Nullable Kind preferredDoor;
    private boolean privateServers = true;

    private Builder(HarnessId harness) {
      this.harness = requireNonNull(harness, "harness");
    }

    /** Sets the environment. On Windows its names are compared in any case, as Windows does. */
    public Builder environment(Map<String, String> environment) {
      this.environment = new Environment(environment);
      return this;
    }

    /** Sets where the harness keeps its conversations. Unset, the environment decides. */
    public Builder home(@Nullable Path home) {
      this.home = home;
      return this;
    }

    /** Sets the harness's program. Unset, {@link HarnessContext#locateProgram} looks for it. */
    public Builder program(@Nullable Path program) {
      this.program = program;
      return this;
    }

    /** Sets the URL of a server of the harness that is running already. */
    public Builder endpoint(@Nullable URI endpoint) {
      this.endpoint = endpoint;
      return this;
    }

    /** Sets what the harness's server asks for. */
    public Builder credentials(@Nullable Credentials credentials) {
      this.credentials = credentials;
      return this;
    }

    /** Sets the kind of door to try first. Unset, the doors are tried in their usual order. */
    public Builder preferredDoor(SessionDoor.@Nullable Kind preferredDoor) {
      this.preferredDoor = preferredDoor;
      return this;
    }

    /**
     * Sets whether the adapter may start a server of the harness for its own use. The default is
     * true.
     */
    public Builder privateServers(boolean privateServers) {
      this.privateServers = privateServers;
      return this;
    }

    /** Returns the context. Later changes to this builder do not affect it. */
    public HarnessContext build() {
      return new HarnessContext(this);
    }
  }
}
