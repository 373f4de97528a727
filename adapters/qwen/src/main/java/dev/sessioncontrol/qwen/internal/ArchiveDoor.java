package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Archives or unarchives through our own server. A store has one at a time, as each is large. */
final class ArchiveDoor implements Door {
  private final Change<QwenHome> change;
  private final Path workspace;
  private final WarmPool<Path, QwenServer> servers;
  private final Http http;
  private final Runnable lastCheck;
  private final HttpCall call;
  private String ran;

  ArchiveDoor(
      Change<QwenHome> change,
      Path workspace,
      WarmPool<Path, QwenServer> servers,
      Http http,
      Runnable lastCheck) {
    // The server puts an id into lower case, which would be another conversation's.
    Checks.require(
        change.id().equals(change.id().toLowerCase(Locale.ROOT)),
        "Qwen Code's server takes no id with capital letters.");
    this.change = change;
    this.workspace = workspace;
    this.servers = servers;
    this.http = http;
    this.lastCheck = lastCheck;
    ObjectNode body = Json.object();
    body.putArray("sessionIds").add(change.id());
    String route = change.verb() == SessionVerb.ARCHIVE ? "archive" : "unarchive";
    this.call = HttpCall.of("POST", "sessions", route).withBody(body);
    this.ran = PrivateServer.narrate(call);
  }

  @Override
  public String ran() {
    return ran;
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    Path store = change.home().store();
    Supplier<QwenServer> launch = () -> QwenServer.start(change, workspace);
    try (WarmPool<Path, QwenServer>.Lease warm = servers.lease(store, launch)) {
      if (!warm.helper().serves(workspace)) {
        warm.discard();
      }
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
    return servers.change(
        store,
        launch,
        own -> {
          own.server().awaitReady(deadline);
          lastCheck.run();
        },
        own -> send(own.server(), halfway, deadline));
  }

  private Receipt send(PrivateServer server, BooleanSupplier halfway, Deadline deadline) {
    Endpoint endpoint = server.awaitReady(deadline);
    Door request = http.door(endpoint, call, reply -> meaning(reply, endpoint));
    ran = request.ran();
    return server.change(request, halfway, deadline);
  }

  /** A refusal comes with the status 200, in one of the lists into which the ids are sorted. */
  private static Receipt meaning(HttpReply reply, Endpoint endpoint) {
    JsonNode answer = reply.json();
    return reply.isJsonSuccess()
            && answer.path("errors").isEmpty()
            && answer.path("notFound").isEmpty()
        ? Receipt.ok()
        : Receipt.refused(
            Reason.DOOR_FAILED,
            "`qwen serve` answered %d: %s"
                .formatted(reply.status(), endpoint.excerpt(Entries.textOrJson(answer))));
  }
}
