package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.internal.DefaultSupervisor;
import dev.sessioncontrol.supervisor.internal.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A registry of running agents, most of them in tmux, and the authority of each launch.
 *
 * <p>It is thread-safe and blocking, and fails with {@link SessionControlException}: {@code
 * NOT_FOUND} for an unknown session, {@code BLOCKED} for one in the wrong state. A call after
 * {@link #close()} throws {@link IllegalStateException}. Everything that it knows is in its state
 * folder, which any number of processes may use at once.
 *
 * <p>The library and test fakes implement it. A later release adds only default methods.
 */
public interface Supervisor extends AutoCloseable {
  /**
   * Starts to build a supervisor.
   *
   * @param environment locates the state folder and the programs, and is given to each agent
   */
  static Builder builder(Map<String, String> environment) {
    return new Builder(environment);
  }

  /**
   * Returns every session, oldest first. Here, as in {@link #get} and {@link #resolve}, one whose
   * agent has ended is {@code STOPPED}, whether or not it has been reaped.
   */
  List<SupervisedSession> list();

  /** Returns the sessions whose {@link SupervisedSession#projectPath} is this folder. */
  List<SupervisedSession> list(Path project);

  /** Returns the session with this id, or throws {@code NOT_FOUND}. */
  SupervisedSession get(UUID id);

  /** Returns the session with this id or exactly this name. A name that two share is refused. */
  SupervisedSession resolve(String idOrName);

  /**
   * Adds a session. With a working folder, it also launches the harness in a new tmux session; a
   * launch that fails leaves nothing behind.
   */
  SupervisedSession register(Registration registration);

  /**
   * Drops a session, retires its launch and ends its pane. No process outside tmux is signalled.
   *
   * @return whether a pane was ended; the session is dropped even if tmux fails
   */
  boolean delete(UUID id);

  /**
   * Notes that a session is paused. The agent is not told. A stopped one is {@code BLOCKED}.
   *
   * @param summary what it was doing; with null, the end of its pane's text
   */
  SupervisedSession pause(UUID id, @Nullable String summary);

  /** Makes a paused session active. Any other is {@code BLOCKED}. */
  SupervisedSession resume(UUID id);

  /**
   * Types one line and Enter into a session's pane, and returns what it shows half a second later.
   * The line is only ever text: it may have no control character, and names no keys.
   */
  PaneOutput command(UUID id, String line);

  /**
   * Types up to 64 keys and texts into a session's pane, in order and with no Enter of its own, and
   * returns what it shows half a second later. If the agent ends on the way, the rest is not typed,
   * and the error's effect is {@code PARTIAL}.
   *
   * @since 0.2.0
   */
  default PaneOutput type(UUID id, List<PaneInput> input) {
    throw SessionControlException.of(Reason.NO_DOOR, "This supervisor cannot press keys.");
  }

  /** Returns the last lines of a session's pane, from 1 to 10,000. With no pane there are none. */
  PaneOutput output(UUID id, int lines);

  /** Notes which process the agent is. It is watched and never signalled. */
  SupervisedSession setPid(UUID id, long pid);

  /** Drops the sessions that tmux no longer has, and stops those whose agent has ended. */
  ReapOutcome reap();

  /** Adopts the running agents of known harnesses that are not in the registry yet. */
  DiscoveryOutcome discover();

  /**
   * Records an event on the caller's own word, so it attests no launch. A {@code SESSION_START} for
   * an unknown id registers that id.
   *
   * @param payload JSON, of 65,536 characters at most
   */
  HookEvent ingest(UUID id, HookType type, String payload);

  /**
   * Returns those of the last 1,024 events that come after a cursor, oldest first.
   *
   * @param cursor the {@link HookEvent#sequence} of the last event seen, or 0
   */
  List<HookEvent> events(long cursor);

  /** Does as {@link #events(long)} for one session. */
  List<HookEvent> events(UUID id, long cursor);

  /**
   * Takes agents' hooks on a free loopback port, until this supervisor is closed. One listener in
   * any process serves all agents of the state folder. Calling this again changes nothing.
   *
   * @return the listener's address
   */
  URI listen();

  /** Returns whether some process is taking hooks. While none is, they are dropped. */
  boolean hasListener();

  /**
   * Checks a caller's claim to be a launch. It holds only if a hook has attested the token from
   * that pane, and the launch has not been retired.
   *
   * @return the launch's session, or nothing, whatever is wrong with the claim
   */
  Optional<SupervisedSession> verify(LaunchClaim claim);

  /**
   * Registers a launch that is about to happen in the host's own terminal. An earlier launch in
   * that pane is retired.
   *
   * @param paneKey the host's name for the pane: letters, digits and {@code _.:-}
   */
  HostTerminal openTerminal(String paneKey, Path cwd);

  /**
   * Takes up a host's terminal again after a restart, unless its launch was retired. Until then its
   * claims are refused, because nothing is reading its output.
   */
  Optional<HostTerminal> restoreTerminal(String paneKey);

  /** Stops listening. Agents go on running. */
  @Override
  void close();

  /**
   * Builds a supervisor, with no I/O. What is unset, or set to null, comes from the environment.
   */
  final class Builder {
    private final Map<String, String> environment;
    private final Map<HarnessId, Path> programs = new HashMap<>();
    private @Nullable Path stateFolder;
    private @Nullable Path tmux;
    private @Nullable Path tmuxSocket;
    private Duration timeout = Duration.ofSeconds(30);

    private Builder(Map<String, String> environment) {
      this.environment = Map.copyOf(environment);
    }

    /**
     * Sets the state folder. The default is {@code SESSION_CONTROL_SUPERVISOR_DIR}, else {@code
     * session-control/supervisor} in {@code XDG_STATE_HOME} or {@code ~/.local/state}.
     */
    public Builder stateFolder(@Nullable Path stateFolder) {
      this.stateFolder = stateFolder == null ? null : stateFolder.toAbsolutePath();
      return this;
    }

    /** Sets the tmux program. The default is {@code SESSION_CONTROL_TMUX_BIN}, else the PATH's. */
    public Builder tmuxProgram(@Nullable Path tmuxProgram) {
      this.tmux = tmuxProgram;
      return this;
    }

    /** Picks the tmux server. The default is {@code SESSION_CONTROL_TMUX_SOCKET}, else tmux's. */
    public Builder tmuxSocket(@Nullable Path tmuxSocket) {
      this.tmuxSocket = tmuxSocket == null ? null : tmuxSocket.toAbsolutePath();
      return this;
    }

    /** Sets a harness's program. This also makes a third party's harness launchable. */
    public Builder program(HarnessId harness, Path program) {
      programs.put(requireNonNull(harness, "harness"), requireNonNull(program, "program"));
      return this;
    }

    /** Limits each wait for tmux or for the registry. The default is 30 seconds. */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.timeout(timeout);
      return this;
    }

    /** Returns the supervisor. Close it when you are done. */
    public Supervisor build() {
      return DefaultSupervisor.of(
          new Settings(environment, stateFolder, tmux, tmuxSocket, Map.copyOf(programs), timeout));
    }
  }
}
