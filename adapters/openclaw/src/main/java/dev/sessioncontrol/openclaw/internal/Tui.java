package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Builds the command that opens a conversation in {@code openclaw tui}. */
final class Tui {
  private Tui() {}

  /** {@code openclaw resume} is not used: it takes the closest match among recent conversations. */
  static ResumeCommand resume(
      HarnessContext context, Installation installation, StoredSession session, Deadline deadline) {
    Program program = Program.locate(context, "openclaw");
    String key = spelling(session.ref());
    Gateway gateway = installation.gateway();
    if (gateway.letsUsIn(deadline)) {
      // The terminal opens whatever this gateway takes the key for.
      new History(gateway, session).activity(deadline);
    }

    Map<String, String> variables = new HashMap<>();
    Optional<OpenClawHome> home = installation.home();
    home.ifPresent(known -> variables.putAll(known.forAnyShell()));
    boolean isPortNamed =
        context.endpoint().isPresent()
            || context.variable(GatewayAddress.PORT_VARIABLE).isPresent();
    // For an address that it is given, OpenClaw leaves the config's secret unused.
    if (!gateway.address().isImpliedBy(home)) {
      variables.put(GatewayAddress.URL_VARIABLE, gateway.address().url());
    } else if (isPortNamed && !home.orElseThrow().config().isRemote()) {
      // Else it would follow the state folder's own gateway to whichever port that has taken.
      int port = URI.create(gateway.address().url()).getPort();
      variables.put(GatewayAddress.PORT_VARIABLE, Integer.toString(port));
    }
    return program.resume(session.row(), "tui", "--session=" + key).environment(variables).build();
  }

  /** The terminal reads {@code agent:NAME:global} as that agent's {@code global}. */
  private static String spelling(SessionRef ref) {
    String global = "agent:" + SessionKeys.agentOf(ref) + ":global";
    if (ref.id().equals("global")) {
      return global;
    }
    if (ref.id().equals(global) || !SessionKeys.namesItsAgent(ref)) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "`openclaw tui` may take "
              + ref.id()
              + " for another conversation. Open it in OpenClaw's Control UI.");
    }
    return ref.id();
  }
}
