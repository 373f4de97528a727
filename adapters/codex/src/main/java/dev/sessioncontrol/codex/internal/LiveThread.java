package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.live.Turns;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * A new thread in an app-server of its own, which holds it until it is closed. Codex stores the
 * thread with its first turn.
 */
final class LiveThread implements LiveConnection {
  private final Turns turns = new Turns();
  private final AppServer server;
  private volatile String id = "";
  private volatile CompletableFuture<JsonNode> endOfTurn = new CompletableFuture<>();
  private volatile String beforeMessage = "";

  private LiveThread(ChildProcesses processes, Command command, CodexHome home) {
    this.server = AppServer.withAllMethods(processes, command, home, new Listener());
  }

  static LiveConnection start(
      ChildProcesses processes, CodexRelease release, CodexHome home, Path cwd, Deadline deadline) {
    if (!home.exists()) {
      throw failure("Codex has no home at " + home.folder() + " yet. Run `codex` once.");
    }
    LiveThread thread = new LiveThread(processes, release.appServer(home), home);
    try {
      thread.server.awaitReady(deadline);
      JsonNode params = Json.object().put("cwd", cwd.toString());
      thread.id = thread.call("thread/start", params, deadline).at("/thread/id").asText();
      if (thread.id.isBlank()) {
        throw failure("Codex did not name the new thread.");
      }
      return thread;
    } catch (RuntimeException e) {
      thread.close();
      throw e;
    }
  }

  @Override
  public SessionRef ref() {
    return StoredThread.ref(id);
  }

  @Override
  public String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    return turns.take(deadline -> runTurn(text, deadline), server::close, timeout);
  }

  @Override
  public void close() {
    server.close();
  }

  /** The reply only accepts the turn. Its end is a notification, which may come first. */
  private void runTurn(String text, Deadline deadline) {
    ObjectNode params = Errand.about(id);
    params.putArray("input").addObject().put("type", "text").put("text", text);
    beforeMessage = "";
    endOfTurn = new CompletableFuture<>();
    call("turn/start", params, deadline);
    JsonNode turn = server.await(endOfTurn, deadline);
    if (!turn.path("status").asText().equals("completed")) {
      throw failure(
          "Codex did not finish the turn. "
              + Refusals.ownWords(turn.at("/error/message").asText()));
    }
  }

  private JsonNode call(String method, JsonNode params, Deadline deadline) {
    JsonNode reply = server.call(method, params, () -> false, deadline);
    if (!reply.has("result")) {
      throw failure(
          "Codex refused "
              + method
              + ". "
              + Refusals.ownWords(reply.at("/error/message").asText()));
    }
    return reply.path("result");
  }

  private static SessionControlException failure(String message) {
    return SessionControlException.of(Reason.DOOR_FAILED, message);
  }

  /** Follows this thread and not those that it spawns, and grants none of them anything. */
  private final class Listener implements RpcHandler {
    @Override
    public void onNotification(String method, JsonNode params) {
      if (!params.path("threadId").asText().equals(id)) {
        return;
      }
      if (method.equals("turn/completed")) {
        endOfTurn.complete(params.path("turn"));
      } else if (method.equals("item/completed")
          && params.at("/item/type").asText().equals("agentMessage")) {
        turns.hear(beforeMessage + params.at("/item/text").asText());
        beforeMessage = "\n\n";
      }
    }

    /** "decline" lets the turn go on, where "cancel" would end it. */
    @Override
    public Optional<JsonNode> onRequest(String method, JsonNode params) {
      return Optional.ofNullable(
          switch (method) {
            case "item/commandExecution/requestApproval", "item/fileChange/requestApproval" ->
                Json.object().put("decision", "decline");
            case "item/permissions/requestApproval" ->
                Json.object().set("permissions", Json.object());
            case "mcpServer/elicitation/request" -> Json.object().put("action", "decline");
            default -> null;
          });
    }
  }
}
