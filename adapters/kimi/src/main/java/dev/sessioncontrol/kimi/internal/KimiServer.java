package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;
import dev.sessioncontrol.support.internal.http.PrivateServer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A {@code kimi web} of our own, on loopback. Kimi Code allows several on a home: each registers in
 * a file of its own, and all take the token that the first one made.
 */
record KimiServer(WarmPool<Path, PrivateServer> servers, Change<KimiHome> change, Program kimi)
    implements PrivateServer.Launch {
  /** Sends a request, and hands the data of a success to what gives its receipt. */
  interface Client {
    Receipt post(HttpCall call, Function<JsonNode, Receipt> meaning);
  }

  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("Kimi server: (http://127\\.0\\.0\\.1:\\d+)/#token=([!-~]+)\\s");

  static HttpCall call(JsonNode body, String route) {
    return HttpCall.of("POST", ("api/" + route).split("/", -1)).withBody(body);
  }

  Door door(HttpCall call) {
    return door(PrivateServer.narrate(call), client -> client.post(call, data -> Receipt.ok()));
  }

  Door door(String ran, Function<Client, Receipt> requests) {
    return Door.of(
        ran,
        (halfway, deadline) ->
            servers.change(
                store(),
                () -> new PrivateServer(change.program().processes(), this),
                server -> server.awaitReady(deadline),
                server -> {
                  Endpoint endpoint = server.awaitReady(deadline);
                  Door sending = Door.of(ran, (same, late) -> send(endpoint, requests, late));
                  Receipt receipt = server.change(sending, halfway, deadline);
                  if (receipt.status() != Receipt.Status.OK || !isNeededAgain()) {
                    server.close();
                  }
                  return receipt;
                }));
  }

  @Override
  public String name() {
    return "`kimi web`";
  }

  /** With a level of logging it announces itself in one plain line. */
  @Override
  public Command command() {
    return change
        .home()
        .command(
            kimi,
            "web",
            "--no-open",
            "--host",
            PrivateServer.HOST,
            "--port",
            "0",
            "--log-level",
            "fatal");
  }

  @Override
  public Path store() {
    return change.home().store();
  }

  @Override
  public Pattern announcement() {
    return ANNOUNCEMENT;
  }

  @Override
  public Credentials credentials(MatchResult announced) {
    return Credentials.bearer(announced.group(2));
  }

  @Override
  public String lastWords(String stderr) {
    return PrivateServer.lastWords(stderr, "kimi doctor");
  }

  /**
   * Only a batch of archivings shares a server. Any other verb leaves a session open in it, whose
   * state it would later write back. And it may hold the lock of the search index, for which a
   * {@code kimi web} that the user starts meanwhile never asks again.
   */
  private boolean isNeededAgain() {
    Batch batch = change.batch();
    return (change.verb() == SessionVerb.ARCHIVE || change.verb() == SessionVerb.UNARCHIVE)
        && batch.once(AtomicInteger.class, KimiServer.class, AtomicInteger::new).incrementAndGet()
            < batch.size();
  }

  private Receipt send(Endpoint endpoint, Function<Client, Receipt> requests, Deadline deadline) {
    try (Http http = new Http()) {
      return requests.apply(
          (call, meaning) ->
              http.door(endpoint, call, reply -> receipt(endpoint, reply, meaning))
                  .open(() -> false, deadline));
    }
  }

  /** A failure is HTTP 200 too, with a code other than 0, or with an error among the results. */
  private Receipt receipt(Endpoint endpoint, HttpReply reply, Function<JsonNode, Receipt> meaning) {
    JsonNode body = reply.json();
    JsonNode ofItem = body.at("/data/results/0/error");
    if (reply.isJsonSuccess() && body.path("code").asText().equals("0") && !ofItem.isObject()) {
      return meaning.apply(body.path("data"));
    }
    String words = ofItem.path("message").asText(body.path("msg").asText("HTTP " + reply.status()));
    return Receipt.refused(Reason.DOOR_FAILED, name() + " refused: " + endpoint.excerpt(words));
  }
}
