package dev.sessioncontrol.support.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.process.LineRpc;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A child process that speaks the Agent Client Protocol. It is granted nothing that it asks for.
 */
public final class AcpAgent implements AutoCloseable {
  private static final int PROTOCOL_VERSION = 1;

  private static final int LONGEST_ANSWER = 1024 * 1024;

  private final String name;
  private final ChildProcess child;
  private final LineRpc rpc;
  private final ReentrantLock turn = new ReentrantLock();
  private final Client client = new Client();

  private AcpAgent(String name, ChildProcess child) {
    this.name = name;
    this.child = child;
    this.rpc = new LineRpc(child, client);
  }

  /** Starts an agent, and returns once it has answered the handshake. */
  public static AcpAgent start(ChildProcesses processes, Command command, Deadline deadline) {
    AcpAgent agent =
        new AcpAgent("`" + command.line() + "`", processes.start(command, () -> false));
    try {
      ObjectNode params = Json.object().put("protocolVersion", PROTOCOL_VERSION);
      params.putObject("clientCapabilities");
      agent.call("initialize", params, deadline);
      return agent;
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  /**
   * Returns the result of a request.
   *
   * @throws SessionControlException {@code DOOR_FAILED}, {@code TIMED_OUT} or {@code CANCELLED}
   */
  public JsonNode call(String method, JsonNode params, Deadline deadline) {
    JsonNode reply =
        rpc.await(rpc.request(method, params), waitingFor(method), ended(method), deadline);
    if (reply.has("error")) {
      throw SessionControlException.of(Reason.DOOR_FAILED, refusal(method, reply.path("error")));
    }
    return reply.path("result");
  }

  /** Sends a request that changes something, and tells a refusal from a reply that was lost. */
  public Receipt change(
      String method, JsonNode params, BooleanSupplier halfway, Deadline deadline) {
    Supplier<Future<JsonNode>> request = () -> rpc.request(method, params);
    JsonNode error;
    try {
      error =
          rpc.change(request, halfway, waitingFor(method), ended(method), deadline).path("error");
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
    if (error.path("code").asInt() == LineRpc.METHOD_NOT_FOUND) {
      return Receipt.refused(
          Reason.TOO_OLD, name + " does not know " + method + ". Install a release that does.");
    }
    return error.isObject()
        ? Receipt.refused(Reason.DOOR_FAILED, refusal(method, error))
        : Receipt.ok();
  }

  /** Returns whether a process is this agent, which a launcher may have started. */
  public boolean runsAs(long pid) {
    return child.includes(pid);
  }

  private String waitingFor(String method) {
    return "waiting for " + name + " to answer " + method;
  }

  private UnaryOperator<String> ended(String method) {
    return stderr ->
        name + " ended without answering " + method + ". It said: " + Capture.lastLine(stderr);
  }

  private String refusal(String method, JsonNode error) {
    JsonNode data = error.path("data");
    String details = (data.isTextual() ? data : data.path("details")).asText();
    return name
        + " refused "
        + method
        + ": "
        + Text.excerpt(error.path("message").asText() + " " + details);
  }

  /**
   * Runs one turn, and returns what the agent said in it. An agent whose turn is not waited out is
   * ended, so that the text cannot take effect later.
   */
  public String prompt(String sessionId, String text, Deadline deadline) {
    ObjectNode params = Json.object().put("sessionId", sessionId);
    params.putArray("prompt").addObject().put("type", "text").put("text", text);
    deadline.acquire(turn, "waiting for an earlier turn of " + name);
    try {
      client.takeAnswer();
      String stopReason = call("session/prompt", params, deadline).path("stopReason").asText();
      if (stopReason.equals("refusal")) {
        throw SessionControlException.of(Reason.DOOR_FAILED, name + " refused the turn.");
      }
      return client.takeAnswer();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.DOOR_FAILED) {
        child.stop();
      }
      throw e;
    } finally {
      turn.unlock();
    }
  }

  @Override
  public void close() {
    rpc.close();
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
