package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.process.ChildRpc;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A private {@code codex app-server} on standard input and output. */
final class AppServer implements WarmPool.Helper {

  static final String WAITING = "waiting for codex app-server";
  private static final Duration POLL = Duration.ofMillis(20);

  private final CodexHome home;
  private final ChildProcess child;
  private final ChildRpc rpc;
  private final Future<JsonNode> greeting;
  private final AtomicReference<@Nullable String> indexAtStart = new AtomicReference<>();

  private AppServer(
      ChildProcesses processes,
      Command command,
      CodexHome home,
      RpcHandler handler,
      ObjectNode params) {
    this.home = home;
    this.child = processes.start(command, () -> Backfill.isUnderWay(home));
    this.rpc = new ChildRpc(child, handler);
    params.putObject("clientInfo").put("name", "session-control").put("version", "1");
    this.greeting = rpc.request("initialize", params);
  }

  static AppServer start(ChildProcesses processes, Command command, CodexHome home) {
    return new AppServer(processes, command, home, RpcHandler.NONE, Json.object());
  }

  /** Starts one that also takes what is experimental, as {@code excludeTurns} is in Codex 0.140. */
  static AppServer withAllMethods(
      ChildProcesses processes, Command command, CodexHome home, RpcHandler handler) {
    ObjectNode params = Json.object();
    params.putObject("capabilities").put("experimentalApi", true);
    return new AppServer(processes, command, home, handler, params);
  }

  /** Waits for the handshake, which Codex answers only once its index is built. */
  void awaitReady(Deadline deadline) {
    JsonNode reply;
    try {
      reply =
          rpc.await(greeting, "waiting for codex app-server to start", AppServer::ended, deadline);
    } catch (SessionControlException e) {
      if (child.isAlive() && Backfill.isUnderWay(home)) {
        throw ChildProcess.leftToFinish(e);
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
    acknowledge();
    deadline.check("starting codex app-server");
  }

  /** Of the items that waited for the handshake together, none sends its request before this. */
  private synchronized void acknowledge() {
    if (indexAtStart.get() == null) {
      indexAtStart.set(indexIdentity());
      rpc.notify("initialized");
    }
  }

  /** Returns the whole reply. */
  JsonNode call(String method, JsonNode params, BooleanSupplier halfway, Deadline deadline) {
    return rpc.change(
        () -> rpc.request(method, params), halfway, WAITING, AppServer::ended, deadline);
  }

  /**
   * Waits for what a notification brings. Unlike a reply, that does not fail if the server ends.
   */
  JsonNode await(Future<JsonNode> notified, Deadline deadline) {
    while (!notified.isDone()) {
      if (!rpc.isUsable()) {
        throw SessionControlException.of(Reason.DOOR_FAILED, ended(child.stderr().finalText()));
      }
      deadline.pause(POLL, WAITING);
    }
    return rpc.await(notified, WAITING, AppServer::ended, deadline);
  }

  /** One that holds an index which has been replaced would move files and update no row. */
  @Override
  public boolean isUsable() {
    String atStart = indexAtStart.get();
    return rpc.isUsable() && (atStart == null || atStart.equals(indexIdentity()));
  }

  @Override
  public void close() {
    rpc.close();
  }

  private String indexIdentity() {
    return ThreadIndex.newestFile(home)
        .flatMap(StoreFiles::stat)
        .map(BasicFileAttributes::fileKey)
        .toString();
  }

  private static String ended(String stderr) {
    return "codex app-server ended without an answer. " + Refusals.ownWords(stderr);
  }
}
