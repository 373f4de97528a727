package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of an agent. It is sent only what it has announced, and granted nothing. */
final class AgentProcess implements AutoCloseable {
  private final Agent agent;
  private final AgentDialect dialect;
  private final RpcProgram rpc;

  private AgentProcess(Agent agent, AgentDialect dialect, RpcProgram rpc) {
    this.agent = agent;
    this.dialect = dialect;
    this.rpc = rpc;
  }

  /** Starts the agent, and returns once it has answered in the version that we speak. */
  static AgentProcess start(
      Agent agent,
      ChildProcesses processes,
      Command command,
      RpcHandler handler,
      Deadline deadline) {
    AgentDialect dialect = new AgentDialect(agent);
    RpcProgram rpc =
        reading(() -> RpcProgram.start(processes, command, dialect, handler, deadline));
    String version = rpc.greeting().path("protocolVersion").asText();
    if (!version.equals("1")) {
      rpc.close();
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE,
          "%s speaks version %s of the protocol, and this release speaks 1."
              .formatted(agent.id(), Text.quoted(dialect.withoutSecrets(version))));
    }
    return new AgentProcess(agent, dialect, rpc);
  }

  /** Starts the agent for a conversation, if it announces the list in which that can be found. */
  static AcpAgent toTalkTo(Agent agent, Function<RpcHandler, AgentProcess> launch) {
    return AcpAgent.start(
        handler -> {
          AgentProcess process = launch.apply(handler);
          if (!process.announces("list")) {
            process.close();
            throw agent.lacks("session/list");
          }
          return process.rpc;
        });
  }

  /** Returns the name and the version that the agent gives itself. */
  String name() {
    JsonNode info = rpc.greeting().path("agentInfo");
    return Text.excerpt(
        dialect.withoutSecrets(
            info.path("name").asText("The agent") + " " + info.path("version").asText()));
  }

  /** Returns whether it has the method of this name below {@code session/}. */
  boolean announces(String method) {
    JsonNode all = rpc.greeting().path("agentCapabilities");
    JsonNode flag =
        method.equals("load")
            ? all.path("loadSession")
            : all.path("sessionCapabilities").path(method);
    return flag.isObject() || flag.booleanValue();
  }

  /** Throws {@code NO_DOOR} unless it {@link #announces} a method. */
  void require(String method) {
    if (!announces(method)) {
      throw agent.lacks("session/" + method);
    }
  }

  /** Returns every page of its list, or of one folder's. */
  SessionList list(@Nullable String cwd, Deadline deadline) {
    require("list");
    return SessionList.read(agent.id(), cwd, params -> call("session/list", params, deadline));
  }

  /** Has it replay a conversation to the handler, and let go of it again. */
  void replay(String id, String cwd, Deadline deadline) {
    call("session/load", AcpAgent.inFolder(cwd).put("sessionId", id), deadline);
    if (announces("close")) {
      // The end of the process lets go of it too, so a refusal costs the reading nothing.
      StoreErrors.orReport(
          () -> call("session/close", naming(id), deadline),
          refusal -> Log.debug(refusal.getMessage(), refusal));
    }
  }

  Receipt delete(String id, BooleanSupplier halfway, Deadline deadline) {
    return rpc.change("session/delete", naming(id), halfway, deadline);
  }

  static ObjectNode naming(String id) {
    return Json.object().put("sessionId", id);
  }

  private JsonNode call(String method, JsonNode params, Deadline deadline) {
    return reading(() -> rpc.call(method, params, deadline));
  }

  /** The agent is all that we have of its store, so its failure makes that unreadable. */
  private static <T> T reading(Supplier<T> request) {
    try {
      return request.get();
    } catch (SessionControlException e) {
      throw SessionControlException.of(
          e.reason() == Reason.DOOR_FAILED ? Reason.STORE_UNREADABLE : e.reason(), e.getMessage());
    }
  }

  @Override
  public void close() {
    rpc.close();
  }
}
