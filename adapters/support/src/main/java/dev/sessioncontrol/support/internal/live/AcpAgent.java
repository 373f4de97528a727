package dev.sessioncontrol.support.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.process.RpcDialect;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * A child process that speaks the Agent Client Protocol. It is granted nothing that it asks for.
 */
public final class AcpAgent implements AutoCloseable {
  private static final int PROTOCOL_VERSION = 1;

  /** The handshake of the protocol, in which we offer the agent nothing. */
  public static final RpcDialect DIALECT =
      (agent, deadline) -> {
        ObjectNode params = Json.object().put("protocolVersion", PROTOCOL_VERSION);
        params.putObject("clientCapabilities");
        return agent.call("initialize", params, deadline);
      };

  private final RpcProgram program;
  private final Turns turns;

  private AcpAgent(RpcProgram program, Turns turns) {
    this.program = program;
    this.turns = turns;
  }

  /** Starts an agent, and returns once it has answered the handshake. */
  public static AcpAgent start(ChildProcesses processes, Command command, Deadline deadline) {
    return start(handler -> RpcProgram.start(processes, command, DIALECT, handler, deadline));
  }

  /**
   * Does the same for an agent that the adapter starts and checks itself.
   *
   * @param launch starts it, with the handler of what it says unasked
   */
  public static AcpAgent start(Function<RpcHandler, RpcProgram> launch) {
    Turns turns = new Turns();
    return new AcpAgent(launch.apply(new Client(turns)), turns);
  }

  /**
   * Returns the result of a request.
   *
   * @throws SessionControlException {@code DOOR_FAILED}, {@code TIMED_OUT} or {@code CANCELLED}
   */
  public JsonNode call(String method, JsonNode params, Deadline deadline) {
    return program.call(method, params, deadline);
  }

  /** Returns the parameters that open a session in a folder, with no MCP server of ours. */
  public static ObjectNode inFolder(String cwd) {
    ObjectNode params = Json.object().put("cwd", cwd);
    params.putArray("mcpServers");
    return params;
  }

  /** Opens a new session, and returns the agent's name for it. */
  public String newSession(JsonNode params, Deadline deadline) {
    String id = Json.text(call("session/new", params, deadline).path("sessionId"));
    if (id == null || id.isBlank()) {
      throw failure("opened a session and did not name it.");
    }
    return id;
  }

  /** Returns whether a process is this agent, which a launcher may have started. */
  public boolean runsAs(long pid) {
    return program.runsAs(pid);
  }

  /** Runs one turn, and returns what the agent said in it. */
  String prompt(String sessionId, String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    ObjectNode params = Json.object().put("sessionId", sessionId);
    params.putArray("prompt").addObject().put("type", "text").put("text", text);
    return turns.take(
        deadline -> {
          if (call("session/prompt", params, deadline)
              .path("stopReason")
              .asText()
              .equals("refusal")) {
            throw failure("refused the turn.");
          }
        },
        program::stop,
        timeout);
  }

  @Override
  public void close() {
    program.close();
  }

  private SessionControlException failure(String what) {
    return SessionControlException.of(Reason.DOOR_FAILED, program.name() + " " + what);
  }

  private record Client(Turns turns) implements RpcHandler {
    @Override
    public void onNotification(String method, JsonNode params) {
      if (method.equals("session/update")
          && params.at("/update/sessionUpdate").asText().equals("agent_message_chunk")) {
        turns.hear(params.at("/update/content/text").asText());
      }
    }

    @Override
    public Optional<JsonNode> onRequest(String method, JsonNode params) {
      if (!method.equals("session/request_permission")) {
        return Optional.empty();
      }
      ObjectNode outcome = Json.object().put("outcome", "cancelled");
      // Never "reject_always", which the agent would remember for the user.
      for (JsonNode option : params.path("options")) {
        if (option.path("kind").asText().equals("reject_once")) {
          outcome.put("outcome", "selected").set("optionId", option.path("optionId"));
        }
      }
      return Optional.of(Json.object().set("outcome", outcome));
    }
  }
}
