package dev.sessioncontrol.claudecode.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.ChildRpc;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Calls one function of the Agent SDK, in a Node process that is kept for the next call. */
record SdkDoor(WarmPool<Command, ChildRpc> helpers, AgentSdk sdk, Change<ClaudeCodeHome> change)
    implements Door {
  // It has no double quote, exclamation mark or the like, for which a node.cmd would be refused.
  // Only a call has a list of arguments: "ready" has none.
  private static final String SCRIPT =
      """
      import { createInterface } from 'node:readline';
      import { pathToFileURL } from 'node:url';
      const sdk = await import(pathToFileURL(process.argv[1]));
      for await (const line of createInterface({ input: process.stdin })) {
        const { id, method, params } = JSON.parse(line);
        let reply = { id, result: {} };
        try {
          if (Array.isArray(params)) await sdk[method](...params);
        } catch (error) {
          reply = { id, error: { message: String(error?.message ?? error) } };
        }
        console.log(JSON.stringify(reply));
      }
      process.exit();
      """;

  @Override
  public String ran() {
    return ShellWords.assignments(change.home().environment().overrides())
        + AgentSdk.PACKAGE
        + ": "
        + function()
        + arguments().valueStream().map(Json::write).collect(joining(",", "(", ")"));
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    String module = sdk.folder().resolve(AgentSdk.MODULE).toString();
    List<String> options =
        List.of("--input-type=module", "--eval", SCRIPT.replace('\n', ' '), module);
    Command command = change.home().environment().command(sdk.node(), options, sdk.folder());
    return helpers.change(
        command,
        () ->
            new ChildRpc(change.program().processes().start(command, () -> false), RpcHandler.NONE),
        node -> awaitReady(node, deadline),
        node -> call(node, halfway, deadline));
  }

  private static void awaitReady(ChildRpc node, Deadline deadline) {
    try {
      String doing = "loading the Claude Agent SDK";
      node.await(node.request("ready", Json.object()), doing, ended(doing), deadline);
      deadline.check(doing);
    } catch (SessionControlException e) {
      node.close();
      throw e;
    }
  }

  private String function() {
    return AgentSdk.function(change.verb());
  }

  private ArrayNode arguments() {
    ArrayNode arguments = Json.object().arrayNode().add(change.id());
    return change.verb() == SessionVerb.RENAME ? arguments.add(change.title()) : arguments;
  }

  private static UnaryOperator<String> ended(String doing) {
    return stderr -> ("Node ended while " + doing + ". " + Node.error(stderr)).strip();
  }

  private Receipt call(ChildRpc node, BooleanSupplier halfway, Deadline deadline) {
    String doing = "waiting for the Claude Agent SDK";
    JsonNode reply =
        node.change(
            () -> node.request(function(), arguments()), halfway, doing, ended(doing), deadline);
    return reply.has("result")
        ? Receipt.ok()
        : Receipt.refused(
            Reason.DOOR_FAILED,
            "The Claude Agent SDK refused: "
                + Text.excerpt(reply.at("/error/message").asText())
                + ".");
  }
}
