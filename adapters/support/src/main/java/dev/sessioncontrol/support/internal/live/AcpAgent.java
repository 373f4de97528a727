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
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A child process that speaks the Agent Client Protocol. It is granted nothing that it asks for.
 */
public final class AcpAgent implements AutoCloseable {
  private static final int PROTOCOL_VERSION = 1;

  private static final int LONGEST_ANSWER = 1024 * 1024;

  /** The handshake of the protocol, in which we offer the agent nothing. */
  public static final RpcDialect DIALECT =
      (agent, deadline) -> {
        ObjectNode params = Json.object().put("protocolVersion", PROTOCOL_VERSION);
        params.putObject("clientCapabilities");
        return agent.call("initialize", params, deadline);
      };

  private final RpcProgram program;
  private final ReentrantLock turn = new ReentrantLock();
  private final Client client;

  private AcpAgent(RpcProgram program, Client client) {
    this.program = program;
    this.client = client;
  }

  /** Starts an agent, and returns once it has answered the handshake. */
  public static AcpAgent start(ChildProcesses processes, Command command, Deadline deadline) {
    Client client = new Client();
    return new AcpAgent(RpcProgram.start(processes, command, DIALECT, client, deadline), client);
  }

  /**
   * Returns the result of a request.
   *
   * @throws SessionControlException {@code DOOR_FAILED}, {@code TIMED_OUT} or {@code CANCELLED}
   */
  public JsonNode call(String method, JsonNode params, Deadline deadline) {
    return program.call(method, params, deadline);
  }

  /** Returns whether a process is this agent, which a launcher may have started. */
  public boolean runsAs(long pid) {
    return program.runsAs(pid);
  }

  /**
   * Runs one turn, and returns what the agent said in it. An agent whose turn is not waited out is
   * ended, so that the text cannot take effect later.
   */
  public String prompt(String sessionId, String text, Deadline deadline) {
    ObjectNode params = Json.object().put("sessionId", sessionId);
    params.putArray("prompt").addObject().put("type", "text").put("text", text);
    deadline.acquire(turn, "waiting for an earlier turn of " + program.name());
    try {
      client.takeAnswer();
      String stopReason = call("session/prompt", params, deadline).path("stopReason").asText();
      if (stopReason.equals("refusal")) {
        throw SessionControlException.of(Reason.DOOR_FAILED, program.name() + " refused the turn.");
      }
      return client.takeAnswer();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        program.stop();
      }
      throw e;
    } finally {
      turn.unlock();
    }
  }

  @Override
  public void close() {
    program.close();
  }

  private static final class Client implements RpcHandler {
    private final StringBuilder answer = new StringBuilder();

    synchronized String takeAnswer() {
      String said = answer.toString();
      answer.setLength(0);
      return said;
    }

    @Override
    public synchronized void onNotification(String method, JsonNode params) {
      boolean isSpeech =
          method.equals("session/update")
              && params.at("/update/sessionUpdate").asText().equals("agent_message_chunk");
      if (isSpeech && answer.length() < LONGEST_ANSWER) {
        answer.append(params.at("/update/content/text").asText());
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
