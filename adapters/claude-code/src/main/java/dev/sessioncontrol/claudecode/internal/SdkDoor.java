package dev.sessioncontrol.claudecode.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.Reason;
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
import java.util.function.BooleanSupplier;

/** Calls one function of the Agent SDK. */
record SdkDoor(WarmPool<Command, SdkHelper> helpers, AgentSdk sdk, Change<ClaudeCodeHome> change)
    implements Door {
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
    Command command = SdkHelper.command(sdk, change.home());
    return helpers.change(
        command,
        () -> new SdkHelper(change.program().processes(), command),
        helper -> helper.awaitReady(deadline),
        helper -> receipt(helper.call(function(), arguments(), halfway, deadline)));
  }

  private String function() {
    return AgentSdk.function(change.verb());
  }

  private ArrayNode arguments() {
    ArrayNode arguments = Json.object().arrayNode().add(change.id());
    return change.verb() == SessionVerb.RENAME ? arguments.add(change.title()) : arguments;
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
