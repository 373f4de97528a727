package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.process.Child;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Command;
import dev.sessioncontrol.support.internal.process.LineRpc;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** A private {@code codex app-server} on standard input and output. */
final class AppServer implements WarmPool.Helper {

  private final CodexHome home;
  private final Child child;
  private final LineRpc rpc;
  private final Future<JsonNode> greeting;
  private final AtomicBoolean greeted = new AtomicBoolean();

  AppServer(Children children, Command command, CodexHome home) {
    this.home = home;
    this.child = children.start(command, () -> Backfill.isUnderWay(home));
    this.rpc = new LineRpc(child, RpcHandler.NONE);
    ObjectNode params = Json.object();
    params.putObject("clientInfo").put("name", "session-control").put("version", "1");
    this.greeting = rpc.request("initialize", params);
  }

  /** Waits for the handshake, which Codex answers only once its index is built. */
  void awaitReady(Deadline deadline) {
    JsonNode reply;
    try {
      reply = await(greeting, "waiting for codex app-server to start", deadline);
    } catch (SessionControlException e) {
      if (child.isAlive() && Backfill.isUnderWay(home)) {
        throw SessionControlException.of(e.reason(), e.getMessage() + " " + Backfill.LEFT_RUNNING);
      }
      close();
      throw e;
    }
    if (!reply.has("result")) {
      close();
      throw SessionControlException.of(
          Reason.DOOR_FAILED,
          "codex app-server refused the handshake. "
              + Refusals.ownWords(reply.at("/error/message").asText()));
    }
    if (greeted.compareAndSet(false, true)) {
      rpc.notify("initialized");
    }
    deadline.check("starting codex app-server");
  }

  /** Returns the whole reply. */
  JsonNode call(String method, JsonNode params, Deadline deadline) {
    return await(rpc.request(method, params), "waiting for codex app-server", deadline);
  }

  @Override
  public boolean isUsable() {
    return rpc.isOpen();
  }

  @Override
  public void close() {
    rpc.close();
  }

  private JsonNode await(Future<JsonNode> reply, String doing, Deadline deadline) {
    try {
      return deadline.await(reply, doing);
    } catch (ExecutionException e) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED,
          "codex app-server ended without an answer. "
              + Refusals.ownWords(child.stderr().finalText()));
    }
  }
}
