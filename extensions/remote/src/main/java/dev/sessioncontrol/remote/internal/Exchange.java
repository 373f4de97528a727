package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueReader;
import java.io.Closeable;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One request and its answer. It knows for certain whether the request may have left. */
public final class Exchange {
  final String method;
  final JsonMap params;
  final int answerLimit;
  final boolean isChange;

  /** Fails with the server's {@link SessionControlException}, or with a {@link LinkFailure}. */
  final CompletableFuture<JsonObject> answer = new CompletableFuture<>();

  private boolean sent;

  Exchange(String method, JsonMap params, int answerLimit, boolean isChange) {
    this.method = method;
    this.params = params;
    this.answerLimit = answerLimit;
    this.isChange = isChange;
  }

  /** Called before the first byte is written. False means that the caller has given up. */
  synchronized boolean maySend() {
    sent = !answer.isDone();
    return sent;
  }

  synchronized boolean wasSent() {
    return sent;
  }

  synchronized void failUnlessSent(LinkFailure failure) {
    if (!sent) {
      fail(failure);
    }
  }

  void fail(LinkFailure failure) {
    answer.completeExceptionally(failure);
  }

  /** Returns whether the server has replied, be it with an error. */
  boolean wasAnswered() {
    return answer.handle((result, failure) -> !(failure instanceof LinkFailure)).getNow(false);
  }

  void whenEnded(Runnable action) {
    var unused = answer.whenComplete((result, failure) -> action.run());
  }

  /** Closes a connection when the exchange ends, which also frees a thread that waits on it. */
  void closing(Closeable connection) {
    whenEnded(() -> Log.closing(connection));
  }

  byte[] rpcFrame(long id) {
    return JsonValues.frame(
        JsonMap.of("jsonrpc", "2.0").with("id", id).with("method", method).with("params", params));
  }

  static JsonObject reply(byte[] json) {
    return JsonObject.of(JsonValues.parse(json), "a reply");
  }

  /** Takes a JSON-RPC reply. */
  void settle(JsonObject reply) {
    Optional<JsonObject> error = reply.optionalObject("error");
    if (error.isPresent()) {
      refuse(error.get());
    } else {
      answer.complete(reply.object("result"));
    }
  }

  /** Takes an error of either protocol. Only one with details can vouch for its effect. */
  void refuse(JsonObject error) {
    answer.completeExceptionally(ValueReader.error(error.object("data")));
  }
}
