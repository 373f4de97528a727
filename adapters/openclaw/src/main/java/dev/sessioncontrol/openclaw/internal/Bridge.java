package dev.sessioncontrol.openclaw.internal;

import static dev.sessioncontrol.openclaw.internal.GatewayAddress.PASSWORD_VARIABLE;
import static dev.sessioncontrol.openclaw.internal.GatewayAddress.TOKEN_VARIABLE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens a connection through {@code openclaw acp}, which relays to a running gateway. */
record Bridge(HarnessProgram openClaw, Installation installation) {
  // With the working directory before it, a slash command is acknowledged and not carried out.
  private static final List<String> ARGUMENTS = List.of("acp", "--no-prefix-cwd");

  LiveConnection connect(StoredSession session, Deadline deadline) {
    Gateway gateway = installation.gateway();
    SessionRef ref = session.ref();
    if (!SessionKeys.namesItsAgent(ref)) {
      throw Checks.badArgument(
          "`openclaw acp` cannot be told whose conversation "
              + ref.id()
              + " is meant. Use new or reset without a connection.");
    }
    Program program = openClaw.locate();
    // The bridge would take seconds to report a gateway that is down, and never one that is wrong.
    new GatewayHistory(gateway, session).activity(deadline);
    Path folder = requireNonNull(program.path().getParent());
    AcpAgent agent =
        AcpAgent.start(
            openClaw.processes(),
            new Command(program, ARGUMENTS, environment(gateway.address()), folder),
            deadline);
    try {
      ObjectNode params = Json.object().put("cwd", session.row().cwd().orElse(folder.toString()));
      params.putArray("mcpServers");
      // session/load would accept a key that is gone, and the first prompt would create it.
      params.putObject("_meta").put("sessionKey", ref.id()).put("requireExisting", true);
      String sessionId = Json.text(agent.call("session/new", params, deadline).path("sessionId"));
      if (sessionId == null) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            "`openclaw acp` opened a session and did not name it. Update OpenClaw.");
      }
      return new AcpConnection(ref, agent, sessionId);
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  /** Points the bridge at the gateway that was checked, with its secret in no argument. */
  private Map<String, String> environment(GatewayAddress address) {
    Map<String, String> variables = new HashMap<>(installation.given().context().environment());
    installation
        .home()
        .ifPresent(known -> variables.put(OpenClawHome.FOLDER_VARIABLE, known.folder().toString()));
    variables.put(GatewayAddress.URL_VARIABLE, address.url());
    variables.remove(TOKEN_VARIABLE);
    variables.remove(PASSWORD_VARIABLE);
    variables.putAll(address.secretAs(TOKEN_VARIABLE, PASSWORD_VARIABLE));
    return variables;
  }
}
