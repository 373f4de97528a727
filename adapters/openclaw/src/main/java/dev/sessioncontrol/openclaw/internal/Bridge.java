package dev.sessioncontrol.openclaw.internal;

import static dev.sessioncontrol.openclaw.internal.GatewayAddress.PASSWORD_VARIABLE;
import static dev.sessioncontrol.openclaw.internal.GatewayAddress.TOKEN_VARIABLE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Refs;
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
    ObjectNode params = AcpAgent.inFolder(session.row().cwd().orElse(folder.toString()));
    // session/load would accept a key that is gone, and the first prompt would create it.
    params.putObject("_meta").put("sessionKey", ref.id()).put("requireExisting", true);
    return AcpConnection.open(
        agent, () -> new AcpConnection(ref, agent, agent.newSession(params, deadline)));
  }

  /**
   * Has the gateway create a conversation, and connects to that. One that the bridge made itself
   * would get its key only with the first turn, and would not work in the folder.
   */
  LiveConnection start(Path cwd, Deadline deadline) {
    installation.checkSetUp();
    // So that a missing program leaves no conversation behind.
    openClaw.locate();
    SessionRef created = create(cwd, deadline);
    try {
      return connect(
          installation.store().find(created, deadline).orElseThrow(() -> Refs.gone(created)),
          deadline);
    } catch (SessionControlException e) {
      throw Checks.failure(
          e.reason(),
          Effect.PARTIAL,
          "OpenClaw made " + created.id() + ", but no connection to it opened. " + e.getMessage(),
          e);
    }
  }

  private SessionRef create(Path cwd, Deadline deadline) {
    Gateway gateway = installation.gateway();
    GatewayCall call =
        GatewayCall.create(SessionMutation.builder(HarnessId.OPENCLAW).cwd(cwd).build());
    Receipt receipt =
        gateway.change(call, payload -> Receipt.ok(SessionKeys.of(payload).orElse(null)), deadline);
    return switch (receipt.status()) {
      case OK -> receipt.created().orElseThrow(() -> gateway.senseless(call));
      case NOT_SENT, REFUSED ->
          throw SessionControlException.of(receipt.reason(), receipt.message());
      case LOST -> throw Checks.failure(receipt.reason(), Effect.UNKNOWN, receipt.message(), null);
    };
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
