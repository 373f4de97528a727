package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Command;
import dev.sessioncontrol.support.internal.process.Program;

/** Sends one request to a {@code grok agent} of our own, which loads no session. */
final class RenameDoor implements GrokDoor {
  private static final String METHOD = "_x.ai/session/rename";
  private static final int LONGEST_TITLE = 100;

  private final Children children;
  private final GrokHome home;
  private final Command command;
  private final ObjectNode params;

  RenameDoor(Children children, GrokHome home, Program program, String id, String title) {
    if (title.codePointCount(0, title.length()) > LONGEST_TITLE) {
      throw Checks.badArgument("Grok takes a title of at most " + LONGEST_TITLE + " characters.");
    }
    this.children = children;
    this.home = home;
    // A leader is shared with the user's other clients, and would outlive this call.
    this.command = home.command(program, "agent", "--no-leader", "stdio");
    this.params = Json.object().put("sessionId", id).put("title", title);
  }

  @Override
  public String ran() {
    return home.narrate(command) + ": " + METHOD + " " + Json.write(params);
  }

  @Override
  public Receipt open(Deadline deadline) {
    try (AcpAgent agent = AcpAgent.start(children, command, deadline)) {
      return agent.change(METHOD, params, deadline);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }
}
