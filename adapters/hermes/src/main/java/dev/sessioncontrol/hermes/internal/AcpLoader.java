package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import java.nio.file.Path;

/** Loads a stored conversation, or starts a new one, in a {@code hermes acp} of its own. */
final class AcpLoader {
  private AcpLoader() {}

  static LiveConnection load(HermesCli cli, SessionRef ref, Deadline deadline) {
    // Loading stores the folder that it is given, so that must be the conversation's own.
    String cwd = loadable(cli.home(), ref, deadline).cwd().orElse(".");
    ObjectNode params = AcpAgent.inFolder(cwd).put("sessionId", ref.id());
    AcpAgent agent = agent(cli, deadline);
    return AcpConnection.open(
        agent,
        () -> {
          // Hermes reports every failure to load as an empty result.
          if (agent.call("session/load", params, deadline).isEmpty()) {
            throw SessionControlException.of(
                Reason.DOOR_FAILED,
                "Hermes did not load "
                    + ref.id()
                    + ". It cannot without a model provider: run `hermes doctor`.");
          }
          return new AcpConnection(ref, agent, ref.id());
        });
  }

  static LiveConnection start(HermesCli cli, Path cwd, Deadline deadline) {
    return AcpConnection.start(
        agent(cli, deadline),
        cwd,
        id -> SessionRef.of(HarnessId.HERMES, id, cli.home().profile()),
        deadline);
  }

  private static AcpAgent agent(HermesCli cli, Deadline deadline) {
    return AcpAgent.start(cli.processes(), cli.command("acp"), deadline);
  }

  private static Conversation loadable(HermesHome home, SessionRef ref, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Conversation conversation = store.target(ref.id()).orElseThrow(() -> Refs.gone(ref));
      String source = conversation.newest().source();
      if (!source.equals("acp")) {
        throw SessionControlException.of(
            Reason.NO_DOOR,
            "Hermes loads only conversations that began over ACP, and this one began in "
                + Text.quoted(source)
                + ". Type /reset where it runs.");
      }
      // Loading rewrites the stored messages, under the feet of whatever is adding to them.
      if (store.activity(conversation.newest()) == Activity.BUSY) {
        throw Refs.blockedBy(
            ref,
            Reason.IN_USE,
            "Another Hermes is in the middle of a turn of "
                + ref.id()
                + ". Wait for it, or stop it there.");
      }
      return conversation;
    }
  }
}
