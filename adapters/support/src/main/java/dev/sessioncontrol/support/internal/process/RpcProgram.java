package dev.sessioncontrol.support.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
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
import dev.sessioncontrol.support.internal.WarmPool;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A harness's program that we have started to answer JSON-RPC. It puts its failures into words.
 * Secrets are taken out before the words are shortened, since a part of one would not be found.
 */
public final class RpcProgram implements WarmPool.Helper {
  private final String name;
  private final RpcDialect dialect;
  private final ChildProcess child;
  private final ChildRpc rpc;
  private volatile JsonNode greeting = Json.object();

  private RpcProgram(String name, RpcDialect dialect, ChildProcess child, RpcHandler handler) {
    this.name = name;
    this.dialect = dialect;
    this.child = child;
    this.rpc = new ChildRpc(child, handler, dialect.framing());
  }

  /** Starts a program, and returns once it has answered the handshake. */
  public static RpcProgram start(
      ChildProcesses processes,
      Command command,
      RpcDialect dialect,
      RpcHandler handler,
      Deadline deadline) {
    String name = "`" + dialect.withoutSecrets(command.line()) + "`";
    RpcProgram program =
        new RpcProgram(name, dialect, processes.start(command, () -> false), handler);
    try {
      program.greeting = dialect.greet(program, deadline);
      return program;
    } catch (RuntimeException e) {
      program.close();
      throw e;
    }
  }

  /** Returns its command, for a message. */
  public String name() {
    return name;
  }

  /** Returns what it said of itself in the handshake. */
  public JsonNode greeting() {
    return greeting;
  }

  /**
   * Returns the result of a request that changes nothing.
   *
   * @throws SessionControlException what its error means, {@code TIMED_OUT} or {@code CANCELLED}
   */
  public JsonNode call(String method, JsonNode params, Deadline deadline) {
    JsonNode reply =
        rpc.await(rpc.request(method, params), waitingFor(method), ended(method), deadline);
    JsonNode error = reply.path("error");
    if (error.isObject()) {
      throw SessionControlException.of(dialect.reasonFor(error), refusal(method, wordsOf(error)));
    }
    return reply.path("result");
  }

  public void notify(String method) {
    rpc.notify(method);
  }

  public void notify(String method, JsonNode params) {
    rpc.notify(method, params);
  }

  /** Sends a request that changes something, and tells a refusal from a reply that was lost. */
  public Receipt change(
      String method, JsonNode params, BooleanSupplier halfway, Deadline deadline) {
    return change(method, params, result -> Receipt.ok(), halfway, deadline);
  }

  /**
   * Does the same for a request whose result says more, such as the id of a fork.
   *
   * @param meaning reads a result that is no refusal
   */
  public Receipt change(
      String method,
      JsonNode params,
      Function<JsonNode, Receipt> meaning,
      BooleanSupplier halfway,
      Deadline deadline) {
    JsonNode reply;
    try {
      reply =
          rpc.change(
              () -> rpc.request(method, params),
              halfway,
              waitingFor(method),
              ended(method),
              deadline);
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
    JsonNode error = reply.path("error");
    if (error.path("code").asInt() == ChildRpc.METHOD_NOT_FOUND) {
      return Receipt.refused(
          Reason.TOO_OLD, name + " does not know " + method + ". Install a release that does.");
    }
    if (error.isObject()) {
      return Receipt.refused(dialect.reasonFor(error), refusal(method, wordsOf(error)));
    }
    // Some programs refuse in an ordinary result.
    JsonNode result = reply.path("result");
    return result.path("success").asBoolean(true)
        ? meaning.apply(result)
        : Receipt.refused(
            Reason.DOOR_FAILED, refusal(method, result.path("error").asText("It gave no reason.")));
  }

  /** Returns whether a process is this program, which a launcher may have started. */
  public boolean runsAs(long pid) {
    return child.includes(pid);
  }

  /** Ends it at once, where {@link #close} first asks it to. */
  public void stop() {
    child.stop();
  }

  @Override
  public boolean isUsable() {
    return rpc.isUsable();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private String waitingFor(String method) {
    return "waiting for " + name + " to answer " + method;
  }

  private UnaryOperator<String> ended(String method) {
    return stderr ->
        "%s ended without answering %s. It said: %s"
            .formatted(name, method, Capture.lastLine(dialect.withoutSecrets(stderr)));
  }

  private String refusal(String method, String words) {
    return name + " refused " + method + ": " + Text.excerpt(dialect.withoutSecrets(words));
  }

  private static String wordsOf(JsonNode error) {
    JsonNode data = error.path("data");
    return error.path("message").asText()
        + " "
        + (data.isTextual() ? data : data.path("details")).asText();
  }
}
