package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/**
 * A few requests to an app-server that is started for them and ended after them. The warm server
 * will not do: it would keep a thread that it has loaded locked against every other Codex.
 */
final class Errand {
  /** The requests. It returns the receipt of the whole, and throws if an answer does not come. */
  interface Steps {
    Receipt take(Errand errand);
  }

  private final AppServer server;
  private final Deadline deadline;

  private Errand(AppServer server, Deadline deadline) {
    this.server = server;
    this.deadline = deadline;
  }

  static Receipt run(
      Change<CodexHome> change,
      Command command,
      RpcHandler handler,
      Deadline deadline,
      Steps steps) {
    boolean ready = false;
    try (AppServer server =
        AppServer.withAllMethods(change.program().processes(), command, change.home(), handler)) {
      server.awaitReady(deadline);
      ready = true;
      return steps.take(new Errand(server, deadline));
    } catch (SessionControlException e) {
      return ready ? Receipt.lost(e) : Receipt.notSent(e);
    }
  }

  static ObjectNode about(String thread) {
    return Json.object().put("threadId", thread);
  }

  /** Sends a request that may be cut short at any point, and returns the whole reply. */
  JsonNode call(String method, JsonNode params) {
    return call(method, params, () -> false);
  }

  JsonNode call(String method, JsonNode params, BooleanSupplier halfway) {
    deadline.check(AppServer.WAITING);
    return server.call(method, params, halfway, deadline);
  }

  JsonNode name(String thread, String name) {
    return call("thread/name/set", about(thread).put("name", name));
  }

  /** Waits for what a notification brings, for as long as the server lives. */
  JsonNode await(Future<JsonNode> notified) {
    return server.await(notified, deadline);
  }
}
