package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;

/** Calls one function of the Agent SDK. */
final class SdkDoor implements Door {
  private final WarmPool<Command, SdkHelper> helpers;
  private final ChildProcesses children;
  private final ClaudeCodeHome home;
  private final Command command;
  private final AgentSdk sdk;
  private final String function;
  private final ArrayNode arguments = Json.object().arrayNode();

  SdkDoor(
      WarmPool<Command, SdkHelper> helpers,
      ChildProcesses children,
      ClaudeCodeHome home,
      AgentSdk sdk,
      SessionVerb verb,
      SessionMutation mutation) {
    this.helpers = helpers;
    this.children = children;
    this.home = home;
    this.sdk = sdk;
    this.command = SdkHelper.command(sdk, home);
    this.function = AgentSdk.function(verb);
    arguments.add(mutation.session().orElseThrow());
    if (verb == SessionVerb.RENAME) {
      arguments.add(mutation.title().orElseThrow());
    }
  }

  AgentSdk sdk() {
    return sdk;
  }

  @Override
  public String ran() {
    String list = Json.write(arguments);
    return ShellWords.assignments(home.environment().overrides())
        + AgentSdk.PACKAGE
        + ": "
        + function
        + "("
        + list.substring(1, list.length() - 1)
        + ")";
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return helpers.change(
        command,
        () -> new SdkHelper(children, command),
        helper -> helper.awaitReady(deadline),
        helper -> receipt(helper.call(function, arguments, halfway, deadline)));
  }

  private static Receipt receipt(JsonNode reply) {
    return reply.has("result")
        ? Receipt.ok()
        : Receipt.refused(
            Reason.DOOR_FAILED,
            "The Claude Agent SDK refused: "
                + Text.excerpt(reply.at("/error/message").asText())
                + ".");
  }
}
