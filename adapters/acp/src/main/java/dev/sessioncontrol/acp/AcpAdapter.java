package dev.sessioncontrol.acp;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.acp.internal.AcpHarness;
import dev.sessioncontrol.acp.internal.Agent;
import dev.sessioncontrol.acp.internal.Editor;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The adapter for one agent that speaks the Agent Client Protocol. It is not discovered: hand it to
 * the control's builder, by {@code addAdapter}. Immutable.
 *
 * <p>It knows no store, and asks the agent for everything. So it lists what the agent lists, and
 * proves a delete only by a fresh process of the agent no longer listing the conversation. Prefer a
 * harness's own adapter where there is one.
 *
 * @since 0.2.0
 */
public final class AcpAdapter implements HarnessAdapter {
  private final Agent agent;

  private AcpAdapter(Agent agent) {
    this.agent = agent;
  }

  /**
   * Returns the adapter for the agent that a command starts. The command is run, so never take it
   * from a project's files.
   *
   * @param command the program and its arguments. The program is an absolute path, or a name on the
   *     {@code PATH}
   * @throws SessionControlException {@code BAD_ARGUMENT} for a built-in harness's id, or a program
   *     that is missing or a relative path
   */
  public static AcpAdapter of(HarnessId id, List<String> command) {
    return new AcpAdapter(new Agent(id, command, Map.of(), /* reads= */ false));
  }

  /**
   * Reads the agents in the user's own settings of Zed. Each has the id {@code zed-} and its name,
   * in lower case and with hyphens.
   *
   * @param environment locates the settings. If there are none, there are no agents
   * @param leftOut is told, in a sentence, of each entry or file that cannot be used
   */
  public static List<AcpAdapter> inZed(Map<String, String> environment, Consumer<String> leftOut) {
    return Editor.ZED.agents(environment, leftOut).stream().map(AcpAdapter::new).toList();
  }

  /** Does as {@link #inZed} for JetBrains' IDEs. The ids start with {@code jetbrains-}. */
  public static List<AcpAdapter> inJetBrains(
      Map<String, String> environment, Consumer<String> leftOut) {
    return Editor.JETBRAINS.agents(environment, leftOut).stream().map(AcpAdapter::new).toList();
  }

  /** Returns the adapter with these variables, which the agent gets on top of the control's. */
  public AcpAdapter withEnvironment(Map<String, String> variables) {
    return new AcpAdapter(new Agent(agent.id(), agent.command(), variables, agent.reads()));
  }

  /**
   * Returns the adapter with reading turned on or off; it is off at first. To read a conversation
   * the agent must load it, which can move its time, add to its record, and start the tools that
   * its project sets up. A search and a count of usage never load one.
   */
  public AcpAdapter withReading(boolean reads) {
    return new AcpAdapter(new Agent(agent.id(), agent.command(), agent.variables(), reads));
  }

  @Override
  public HarnessId id() {
    return agent.id();
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  /** Returns a door for delete alone. It is closed for an agent that does not announce it. */
  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return verb == SessionVerb.DELETE
        ? List.of(SessionDoor.of(SessionDoor.Kind.RPC, SessionDoor.Need.PROGRAM))
        : List.of();
  }

  @Override
  public Harness open(HarnessContext context) {
    return new AcpHarness(context, agent);
  }

  @Override
  public String toString() {
    return "AcpAdapter[" + agent + "]";
  }
}
