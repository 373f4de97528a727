package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.function.BooleanSupplier;

/** Calls one method of the private app-server. */
record AppServerDoor(
    WarmPool<Command, AppServer> servers,
    Command command,
    Change<CodexHome> change,
    Refusals refusals)
    implements Door {
  @Override
  public String ran() {
    return change.home().environment().narrate(command)
        + ": "
        + method()
        + " "
        + Json.write(params());
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return servers.change(
        command,
        () -> new AppServer(change.program().processes(), command, change.home()),
        server -> server.awaitReady(deadline),
        server -> refusals.ofReply(server.call(method(), params(), halfway, deadline)));
  }

  private String method() {
    return "thread/"
        + (change.verb() == SessionVerb.RENAME ? "name/set" : change.verb().wireName());
  }

  private ObjectNode params() {
    ObjectNode params = Json.object().put("threadId", change.id());
    return change.verb() == SessionVerb.RENAME ? params.put("name", change.title()) : params;
  }
}
