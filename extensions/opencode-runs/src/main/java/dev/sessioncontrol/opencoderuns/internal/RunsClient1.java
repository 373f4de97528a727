package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The runs' client of OpenCode 1. A command reaches it through a driver. */
final class RunsClient1 extends RunsClient {
  RunsClient1(Http http, URI url, HarnessContext context) {
    super(http, url, LOGIN.ofGeneration1(context));
  }

  @Override
  String statedVersion(HttpReply health, Deadline deadline) {
    JsonNode answer = success(health, deadline).json();
    String stated = Json.text(answer.path("version"));
    if (stated == null || !answer.path("healthy").booleanValue()) {
      throw notOpenCode();
    }
    return stated;
  }

  @Override
  List<String> commands(Path dir, Deadline deadline) {
    return readIn(dir, OpenCodeRoutes.COMMANDS, deadline)
        .valueStream()
        .map(command -> command.path("name").asText())
        .toList();
  }

  @Override
  List<String> models(Path dir, Deadline deadline) {
    return readIn(dir, OpenCodeRoutes.PROVIDERS, deadline)
        .path("providers")
        .valueStream()
        .flatMap(
            provider ->
                provider
                    .path("models")
                    .propertyStream()
                    .map(model -> provider.path("id").asText() + "/" + model.getKey()))
        .toList();
  }

  /** The model is not the conversation's here: the driver names it with its command. */
  @Override
  HttpCall createCall(Path dir, String title, Optional<String> model) {
    return OpenCodeRoutes.inFolder(
        product, dir.toString(), OpenCodeRoutes.create(Optional.of(title)));
  }

  @Override
  Optional<String> folderOf(String id, Deadline deadline) {
    return readUnlessGone(OpenCodeRoutes.session(id), deadline)
        .map(session -> session.path("directory").asText());
  }

  @Override
  Stream<JsonNode> children(String id, Deadline deadline) {
    return readUnlessGone(OpenCodeRoutes.children(id), deadline).stream()
        .flatMap(JsonNode::valueStream);
  }

  @Override
  Set<String> busyAround(Path dir, Deadline deadline) {
    return busy(dir.toString(), deadline);
  }

  @Override
  void interrupt(String id, Path dir, Deadline deadline) {
    abort(id, dir.toString(), deadline);
  }

  @Override
  boolean wasPromptedAfter(Run run, Instant time, Deadline deadline) {
    return readUnlessGone(OpenCodeRoutes.messages(run.session(), 1), deadline)
        .filter(newest -> newest.at("/0/info/time/created").asLong() > time.toEpochMilli())
        .isPresent();
  }

  /** An empty reply is stored before the model is asked, so only a part shows that it answered. */
  @Override
  Reply newestReply(Run run, Deadline deadline) {
    JsonNode newest = read(OpenCodeRoutes.messages(run.session(), 1), deadline).path(0);
    JsonNode info = newest.path("info");
    return new Reply(
        info.path("role").asText().equals("assistant") && !newest.path("parts").isEmpty(),
        info.hasNonNull("error") ? info.at("/error/name").asText() : null);
  }

  @Override
  List<String> attachArguments(Run run) {
    return Arguments.attach(
        ServerAddress.toReach(run.url()).toString(), run.session(), run.cwd().toString());
  }

  @Override
  protected String credentialsHint() {
    return "Set %s and %s as they were when it was started."
        .formatted(LOGIN.passwordVariable(), LOGIN.userVariable());
  }
}
