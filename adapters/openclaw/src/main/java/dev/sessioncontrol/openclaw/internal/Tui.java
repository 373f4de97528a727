package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;

/** Builds the command that opens a conversation in {@code openclaw tui}. */
final class Tui {
  private Tui() {}

  /** {@code openclaw resume} is not used: it takes the closest match among recent conversations. */
  static ResumeCommand.Builder resume(
      Program program, Installation installation, StoredSession session, Deadline deadline) {
    String key = spelling(session.ref());
    Gateway gateway = installation.gateway();
    if (gateway.letsUsIn(deadline)) {
      // The terminal opens whatever this gateway takes the key for.
      new GatewayHistory(gateway, session).activity(deadline);
    }
    return program.resume(session.row(), "tui", "--session=" + key);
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
