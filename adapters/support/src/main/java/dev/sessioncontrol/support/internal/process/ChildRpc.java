package dev.sessioncontrol.support.internal.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Speaks JSON-RPC to a child. Thread-safe. */
public final class ChildRpc implements WarmPool.Helper {
  private static final int LONGEST_MESSAGE = 32 * 1024 * 1024;
  public static final int METHOD_NOT_FOUND = -32601;

  private final ChildProcess child;
  private final RpcHandler handler;
  private final Framing framing;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
  // A child that stops reading must block this thread and not a caller's.
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(new DaemonThreads("rpc-write"));
  private volatile boolean open = true;
  private final Set<Future<JsonNode>> answersToChanges = ConcurrentHashMap.newKeySet();
  private volatile boolean closing;

  public ChildRpc(ChildProcess child, RpcHandler handler) {
    this(child, handler, Framing.LINES);
  }

  ChildRpc(ChildProcess child, RpcHandler handler, Framing framing) {
    this.framing = framing;
    this.child = child;
    this.handler = handler;
    DaemonThreads.start("rpc-read", this::readAll);
  }

  /**
   * Sends a request. The future gives the whole reply, with its {@code result} or {@code error},
   * and fails if the child's output ends first.
   */
  public Future<JsonNode> request(String method, JsonNode params) {
    long id = lastId.incrementAndGet();
    return exchange(id, message().put("id", id).put("method", method).set("params", params));
  }

  /**
   * Does as {@link #request} for a child whose commands are plain objects, and which repeats their
   * textual {@code id} in its reply.
   */
  public Future<JsonNode> command(ObjectNode command) {
    long id = lastId.incrementAndGet();
    return exchange(id, Json.object().put("id", Long.toString(id)).setAll(command));
  }

  private Future<JsonNode> exchange(long id, JsonNode request) {
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    waiting.put(id, reply);
    if (open) {
      send(request);
    } else {
      failWaiting();
    }
    return reply;
  }

  /**
   * Waits for a reply.
   *
   * @param ended makes the message, from its standard error, of a child that gave none
   * @throws SessionControlException {@code DOOR_FAILED}, {@code TIMED_OUT} or {@code CANCELLED}
   */
  public JsonNode await(
      Future<JsonNode> reply, String doing, UnaryOperator<String> ended, Deadline deadline) {
    try {
      return deadline.await(reply, doing);
    } catch (ExecutionException e) {
      throw SessionControlException.of(Reason.DOOR_FAILED, ended.apply(child.stderr().finalText()));
    }
  }

  /**
   * Sends a change and does as {@link #await}. When the time is up or the thread is interrupted,
   * the child is dealt with by {@link ChildProcess#settle}, and an answer that comes meanwhile
   * still counts. That ends any other change in flight too.
   *
   * @param request sends the change, by {@link #request} or {@link #command}
   */
  public JsonNode change(
      Supplier<Future<JsonNode>> request,
      BooleanSupplier halfway,
      String doing,
      UnaryOperator<String> ended,
      Deadline deadline) {
    Future<JsonNode> reply;
    // Held, so that closing cannot come between the request and the note of it.
    synchronized (child) {
      reply = request.get();
      answersToChanges.removeIf(Future::isDone);
      answersToChanges.add(reply);
      child.expectAnswer(reply::isDone, halfway);
    }
    try {
      return await(reply, doing, ended, deadline);
    } catch (SessionControlException e) {
      child.settle();
      if (reply.isDone() && !child.wasStopped()) {
        return await(reply, doing, ended, deadline);
      }
      throw child.isLeftToFinish() ? ChildProcess.leftToFinish(e) : e;
    } finally {
      if (reply.isDone()) {
        child.forgetAnswered();
      } else {
        child.settle();
      }
    }
  }

  public void notify(String method) {
    send(message().put("method", method));
  }

  public void notify(String method, JsonNode params) {
    send(message().put("method", method).set("params", params));
  }

  @Override
  public boolean isUsable() {
    return open && child.isAlive();
  }

  /**
   * Closes the child's input, which asks a server to end, and stops one that does not. One that was
   * left to finish a write keeps its input until it has answered.
   */
  @Override
  public void close() {
    child.settle();
    open = false;
    closing = true;
    if (!isStillWriting()) {
      child.dismiss(this::hangUp);
    }
  }

  private boolean isStillWriting() {
    return child.isLeftToFinish() && !answersToChanges.stream().allMatch(Future::isDone);
  }

  private void hangUp() {
    open = false;
    enqueue(child::closeStdin);
    writer.shutdown();
  }

  private static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }

  private void send(JsonNode message) {
    byte[] frame = framing.frame(Json.write(message));
    enqueue(
        () -> {
          if (!child.write(frame)) {
            open = false;
            failWaiting();
          }
        });
  }

  private void enqueue(Runnable write) {
    try {
      writer.execute(write);
    } catch (RejectedExecutionException e) {
      failWaiting();
    }
  }

  private void readAll() {
    try (InputStream output = child.stdout()) {
      framing.read(output, LONGEST_MESSAGE, message -> dispatch(Json.parse(message)));
    } catch (IOException e) {
      // Those who wait learn of it below.
    } finally {
      hangUp();
      failWaiting();
    }
  }

  private void dispatch(JsonNode incoming) {
    String method = incoming.path("method").asText();
    if (method.isEmpty()) {
      CompletableFuture<JsonNode> reply = waiting.remove(incoming.path("id").asLong());
      if (reply != null) {
        reply.complete(incoming);
      }
      if (closing && !isStillWriting()) {
        hangUp();
      }
    } else if (incoming.has("id")) {
      ObjectNode reply = message().set("id", incoming.get("id"));
      handler
          .onRequest(method, incoming.path("params"))
          .ifPresentOrElse(
              result -> reply.set("result", result),
              () ->
                  reply
                      .putObject("error")
                      .put("code", METHOD_NOT_FOUND)
                      .put("message", "Method not found"));
      send(reply);
    } else {
      handler.onNotification(method, incoming.path("params"));
    }
  }

  private void failWaiting() {
    waiting
        .values()
        .removeIf(
            reply -> reply.completeExceptionally(new IOException("The child stopped answering")));
  }
}
