package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.opencoderuns.internal.Finder;
import dev.sessioncontrol.opencoderuns.internal.Lister;
import dev.sessioncontrol.opencoderuns.internal.Logs;
import dev.sessioncontrol.opencoderuns.internal.Purpose;
import dev.sessioncontrol.opencoderuns.internal.Remover;
import dev.sessioncontrol.opencoderuns.internal.ServerAddress;
import dev.sessioncontrol.opencoderuns.internal.SharedServer;
import dev.sessioncontrol.opencoderuns.internal.Shutdown;
import dev.sessioncontrol.opencoderuns.internal.Starter;
import dev.sessioncontrol.opencoderuns.internal.Stopper;
import dev.sessioncontrol.opencoderuns.internal.Workplace;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Http;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs of OpenCode, one a branch, on one shared {@code opencode serve}. The server and the runs
 * outlive this object and this process.
 *
 * <p>It is thread-safe, and any number of processes may share a state folder. Calls block, can be
 * interrupted, and fail with a {@link SessionControlException}. A call after {@link #close()}
 * throws {@link IllegalStateException}.
 */
public final class OpenCodeRuns implements AutoCloseable {

  private final Workplace workplace;
  private volatile boolean closed;

  private OpenCodeRuns(Workplace workplace) {
    this.workplace = workplace;
  }

  /**
   * Starts to build.
   *
   * @param environment holds the settings and the password, and is all that OpenCode inherits
   */
  public static Builder builder(Map<String, String> environment) {
    return new Builder(environment);
  }

  /**
   * Starts the server unless it runs already, and waits until it answers. A bind beyond loopback
   * with no {@code OPENCODE_SERVER_PASSWORD} is {@code BAD_ARGUMENT}, and so is OpenCode 2 with
   * none.
   */
  public RunServer serve() {
    return new SharedServer(open()).ensure();
  }

  /**
   * Returns the branch's run if it is working, or else starts one, and the server too if need be.
   * If the purpose gives a command, this returns once the model has begun to reply.
   */
  public RunOutcome start(RunRequest request) {
    return Starter.start(open(), request);
  }

  /**
   * Returns the command that opens a run in a terminal. Leaving it does not end the run. It needs
   * the server's password in its environment.
   */
  public ResumeCommand attachCommand(RunSelector selector) {
    return new Finder(open()).attachCommand(selector);
  }

  /**
   * Ends a run's driver, aborts its turn and those of its subagents, and reads back that they are
   * idle. The conversation stays.
   */
  public Run stop(RunSelector selector) {
    return new Stopper(open()).stop(selector);
  }

  /** Returns the runs with their status. It starts and changes nothing. */
  public RunListing list() {
    return new Lister(open()).list();
  }

  /**
   * Returns one run with its status, even one that is not listed. It starts and changes nothing.
   *
   * @throws SessionControlException {@code NOT_FOUND} if the selector matches no run
   * @since 0.2.0
   */
  public Run get(RunSelector selector) {
    return new Lister(open()).find(selector);
  }

  /**
   * Hands over the lines that a run has put out so far, without their colours. They are its
   * driver's, or on OpenCode 2 are made from its conversation, which needs the server.
   *
   * @since 0.2.0
   */
  public void readLog(RunSelector selector, Consumer<String> lines) {
    new Logs(open(), /* follows= */ false, lines).read(selector);
  }

  /**
   * Does as {@link #readLog}, and goes on until the driver has ended, or on OpenCode 2 the turn.
   * The timeout does not limit that. To leave earlier, interrupt the thread or throw from {@code
   * lines}.
   *
   * @since 0.2.0
   */
  public void followLog(RunSelector selector, Consumer<String> lines) {
    new Logs(open(), /* follows= */ true, lines).read(selector);
  }

  /**
   * Forgets a run and deletes its log. One that is working is {@code IN_USE}. Its folder, its
   * branch and its conversation stay; a {@code SessionControl} deletes that, by {@link
   * Run#session()}.
   *
   * @return the run that is gone
   * @since 0.2.0
   */
  public Run remove(RunSelector selector) {
    return new Remover(open()).remove(selector);
  }

  /**
   * Ends the server with all that it started, and waits until they are gone. One that was not
   * started from this state folder is {@code NO_DOOR}. The runs and their conversations stay.
   *
   * @param whenBusy with {@code REFUSE}, a run that is working is {@code IN_USE}, and a server that
   *     does not say is left running too. Any other value ends the server by force, after stopping
   *     the runs that obey
   * @return the server that was ended, or nothing if none ran
   * @since 0.2.0
   */
  public Optional<RunServer> stopServer(WhenBusy whenBusy) {
    boolean force = requireNonNull(whenBusy, "whenBusy") != WhenBusy.REFUSE;
    return new Shutdown(open()).stopServer(force);
  }

  /** Ends this object's threads. The server and the runs go on. */
  @Override
  public void close() {
    closed = true;
    workplace.http().close();
  }

  /** Returns the workplace for a new call, which is refused once this is closed. */
  private Workplace open() {
    if (closed) {
      throw new IllegalStateException("This OpenCodeRuns is closed.");
    }
    return workplace;
  }

  /** Builds the runs. What is unset, or set to null, comes from the environment. */
  public static final class Builder {
    private final HarnessContext.Builder context = HarnessContext.builder(HarnessId.OPENCODE);
    private final Map<String, Purpose> purposes = new HashMap<>();
    private @Nullable String hostname;
    private @Nullable Integer port;
    private @Nullable Path stateFolder;
    private @Nullable Path configuration;
    private Duration timeout = Duration.ofSeconds(30);

    private Builder(Map<String, String> environment) {
      context.environment(environment);
    }

    /**
     * Sets what the server binds. The default is {@code SESSION_CONTROL_RUNS_HOST}, else 127.0.0.1.
     */
    public Builder hostname(@Nullable String hostname) {
      this.hostname = hostname;
      return this;
    }

    /** Sets the server's port. The default is {@code SESSION_CONTROL_RUNS_PORT}, else 4199. */
    public Builder port(@Nullable Integer port) {
      this.port = port;
      return this;
    }

    /**
     * Sets where state, locks and logs are kept. The default is {@code SESSION_CONTROL_RUNS_DIR},
     * else {@code session-control/opencode-runs} in {@code XDG_STATE_HOME} or {@code
     * ~/.local/state}.
     */
    public Builder stateFolder(@Nullable Path stateFolder) {
      this.stateFolder = stateFolder;
      return this;
    }

    /** Sets the file of purposes and the model. Else {@code SESSION_CONTROL_RUNS_CONFIG}. */
    public Builder configuration(@Nullable Path configuration) {
      this.configuration = configuration;
      return this;
    }

    /**
     * Sets OpenCode's program. The default is {@code SESSION_CONTROL_OPENCODE_BIN}, else the
     * PATH's.
     */
    public Builder program(@Nullable Path program) {
      context.program(program);
      return this;
    }

    /** Makes a purpose submit one of OpenCode's commands, whatever the configuration says of it. */
    public Builder purpose(String name, String command, RunInput input) {
      purposes.put(requireNonNull(name, "name"), new Purpose(command, input));
      return this;
    }

    /**
     * Limits each step: starting the server, starting a run, stopping one. The default is 30
     * seconds.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.timeout(timeout);
      return this;
    }

    /** Checks the settings. It does no I/O. */
    public OpenCodeRuns build() {
      HarnessContext built = context.build();
      return new OpenCodeRuns(
          new Workplace(
              built,
              ServerAddress.resolve(hostname, port, built),
              stateFolder == null ? Workplace.stateFolder(built) : stateFolder.toAbsolutePath(),
              configuration,
              Map.copyOf(purposes),
              timeout,
              new Http()));
    }
  }
}
