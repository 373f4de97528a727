package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Calls one method of the private app-server. */
final class RpcDoor implements CodexDoor {
  private final WarmPool<Command, AppServer> servers;
  private final ChildProcesses children;
  private final CodexHome home;
  private final SessionVerb verb;
  private final Command command;
  private final String method;
  private final ObjectNode params;

  RpcDoor(
      WarmPool<Command, AppServer> servers,
      ChildProcesses children,
      CodexHome home,
      CodexRelease release,
      SessionVerb verb,
      SessionMutation mutation) {
    this.servers = servers;
    this.children = children;
    this.home = home;
    this.verb = verb;
    this.command = home.command(release.program(), List.of("app-server"));
    this.method = verb == SessionVerb.RENAME ? "thread/name/set" : "thread/" + verb.wireName();
    this.params = Json.object().put("threadId", mutation.session().orElseThrow());
    if (verb == SessionVerb.RENAME) {
      params.put("name", mutation.title().orElseThrow());
    }
  }

  @Override
  public String ran() {
    return home.environment().narrate(command) + ": " + method + " " + Json.write(params);
  }

  @Override
  public Receipt open(Snapshot before, BooleanSupplier halfway, Deadline deadline) {
    return servers.change(
        command,
        () -> new AppServer(children, command, home),
        server -> server.awaitReady(deadline),
        server -> receipt(server.call(method, params, halfway, deadline), before));
  }

  private Receipt receipt(JsonNode reply, Snapshot before) {
    return reply.has("result")
        ? Receipt.ok()
        : Refusals.ofCall(verb, reply.at("/error/message").asText(), before);
  }
}
