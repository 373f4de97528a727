package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes2;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The runs' client of OpenCode 2. Its {@code run} would send a command as plain text, so there is
 * no driver, and the command goes to the server.
 */
final class RunsClient2 extends RunsClient {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int PAGE = 200;

  /** Notes, such as that the turn is over, may follow a reply. */
  private static final int NEWEST_MESSAGES = 5;

  RunsClient2(Http http, URI url, HarnessContext context) {
    super(http, url, LOGIN.ofGeneration2(context));
  }

  @Override
  protected boolean worksWith(Version version) {
    return version.major() == 2;
  }

  /** The health route gave the web page, which needs no password. This one does. */
  @Override
  String statedVersion(HttpReply health, Deadline deadline) {
    String stated = read(OpenCodeRoutes.INFO_OF_VERSION_2, deadline).path("version").asText();
    Version version =
        Version.find(stated).filter(AbstractOpenCodeClient::isLater).orElseThrow(this::notOpenCode);
    if (!worksWith(version)) {
      throw laterServer(version);
    }
    return stated;
  }

  @Override
  List<String> commands(Path dir, Deadline deadline) {
    return whenLoaded(dir, OpenCodeRoutes2.COMMANDS, deadline)
        .map(command -> command.path("name").asText())
        .toList();
  }

  @Override
  List<String> models(Path dir, Deadline deadline) {
    return whenLoaded(dir, OpenCodeRoutes2.MODELS, deadline)
        .map(model -> model.path("providerID").asText() + "/" + model.path("id").asText())
        .toList();
  }

  @Override
  HttpCall createCall(Path dir, String title, Optional<String> model) {
    return OpenCodeRoutes2.create(Optional.of(title), Optional.of(dir), model);
  }

  /** Sends a command. Only the conversation shows what became of it. */
  Receipt submit(String id, String command, String text, Deadline deadline) {
    return door(OpenCodeRoutes2.command(id, command, text)).open(() -> false, deadline);
  }

  /** While it copies version 1's conversations, it does not find those that are still to come. */
  @Override
  Optional<String> folderOf(String id, Deadline deadline) {
    boolean hasAll =
        read(OpenCodeRoutes2.UPGRADE, deadline).path("status").asText().equals("completed");
    Optional<JsonNode> session = session(id, deadline);
    if (session.isEmpty() && !hasAll) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE,
          endpoint + " has not finished copying version 1's conversations, so some are missing.");
    }
    return session.map(found -> found.at("/location/directory").asText());
  }

  @Override
  Stream<JsonNode> children(String id, Deadline deadline) {
    HttpCall all = OpenCodeRoutes2.SESSIONS.withQuery("parentID", id).withQuery("limit", PAGE);
    return Stream.iterate(
            read(all, deadline),
            page -> !page.isMissingNode(),
            page ->
                page.path("data").size() < PAGE
                    ? MissingNode.getInstance()
                    : read(all.withQuery("cursor", page.at("/cursor/next").asText()), deadline))
        .flatMap(this::data);
  }

  @Override
  Set<String> busyAround(Path dir, Deadline deadline) {
    return busyThroughApi(deadline).collect(Collectors.toSet());
  }

  @Override
  void interrupt(String id, Path dir, Deadline deadline) {
    abortThroughApi(id, deadline);
  }

  @Override
  boolean wasPromptedAfter(Run run, Instant time, Deadline deadline) {
    return session(run.session(), deadline)
        .filter(session -> session.at("/time/busy").asLong() > time.toEpochMilli())
        .isPresent();
  }

  /** A command may be one for a subagent, and then the reply is in that one's conversation. */
  @Override
  Reply newestReply(Run run, Deadline deadline) {
    return family(run, deadline)
        .flatMap(id -> data(read(OpenCodeRoutes.apiMessages(id, NEWEST_MESSAGES), deadline)))
        .map(
            message ->
                new Reply(
                    message.path("type").asText().equals("assistant")
                        && !message.path("content").isEmpty(),
                    message.hasNonNull("error") ? message.at("/error/type").asText() : null))
        .filter(Reply::shows)
        .findFirst()
        .orElse(Reply.NONE);
  }

  @Override
  boolean awaitsPermission(Run run, Deadline deadline) {
    List<String> askers =
        data(readIn(run.cwd(), OpenCodeRoutes2.PERMISSIONS, deadline))
            .map(request -> request.path("sessionID").asText())
            .toList();
    return !askers.isEmpty() && family(run, deadline).anyMatch(askers::contains);
  }

  @Override
  List<String> attachArguments(Run run) {
    return List.of(
        "--server", ServerAddress.toReach(run.url()).toString(), "--session", run.session());
  }

  @Override
  protected String credentialsHint() {
    return "Set %s as it was when the server was started."
        .formatted(String.join(" or ", LOGIN.passwordVariables()));
  }

  /** Returns the elements of a reply that must be a list. */
  Stream<JsonNode> data(JsonNode reply) {
    if (!reply.path("data").isArray()) {
      throw notOpenCode();
    }
    return reply.path("data").valueStream();
  }

  private Optional<JsonNode> session(String id, Deadline deadline) {
    return readUnlessGone(OpenCodeRoutes2.byId("GET", id), deadline)
        .map(reply -> reply.path("data"));
  }

  /**
   * Reads a list of a folder. Even the configured commands and models come from plugins, so a list
   * is short until those have loaded, and that is when they are listed themselves.
   */
  private Stream<JsonNode> whenLoaded(Path dir, HttpCall list, Deadline deadline) {
    while (data(readIn(dir, OpenCodeRoutes2.PLUGINS, deadline)).findAny().isEmpty()) {
      deadline.pause(POLL, "waiting for OpenCode to load its settings for " + dir);
    }
    return data(readIn(dir, list, deadline));
  }
}
