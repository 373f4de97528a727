package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.opencodeclient.internal.AbstractOpenCodeClient;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.http.Endpoint;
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
import org.jspecify.annotations.Nullable;

/**
 * The client of the runs' server. A subclass has what differs between OpenCode's versions, and this
 * class the checks and the advice that are the runs' own.
 */
abstract sealed class RunsClient extends AbstractOpenCodeClient permits RunsClient1, RunsClient2 {
  static final ServerLogin LOGIN = new ServerLogin(Product.OPENCODE);

  private static final String MAYBE_MADE = "An empty conversation may have been made.";

  /**
   * How far the model is with its newest reply.
   *
   * @param error OpenCode's name for what went wrong, if the turn has failed
   */
  record Reply(boolean hasBegun, @Nullable String error) {
    static final Reply NONE = new Reply(false, null);

    /** Returns whether there is anything to see, be it a failure. */
    boolean shows() {
      return hasBegun || error != null;
    }
  }

  /** A server that has answered, and the version that it stated. */
  record Connection(RunsClient client, String version) {}

  RunsClient(Http http, URI url, Optional<Credentials> login) {
    super(Product.OPENCODE, http, new Endpoint(url, login.orElse(null)), "run", Reason.DOOR_FAILED);
  }

  /** Finds out which version serves a URL. Returns nothing if no connection can be made. */
  static Optional<Connection> connect(
      Http http, URI url, HarnessContext context, Deadline deadline) {
    RunsClient first = new RunsClient1(http, url, context);
    return first
        .healthIfListening(deadline)
        .map(
            health -> {
              RunsClient client = isWebPage(health) ? new RunsClient2(http, url, context) : first;
              return new Connection(
                  client, client.endpoint.excerpt(client.statedVersion(health, deadline)));
            });
  }

  /** Returns the version of a healthy server, and refuses any other. */
  abstract String statedVersion(HttpReply health, Deadline deadline);

  /** Returns the names of the commands in a folder. */
  abstract List<String> commands(Path dir, Deadline deadline);

  /** Returns the models in a folder, as {@code provider/model}. */
  abstract List<String> models(Path dir, Deadline deadline);

  abstract HttpCall createCall(Path dir, String title, Optional<String> model);

  /** Returns a conversation's folder, or nothing if OpenCode says that there is no such one. */
  abstract Optional<String> folderOf(String id, Deadline deadline);

  /** Returns the records of a conversation's children. */
  abstract Stream<JsonNode> children(String id, Deadline deadline);

  /** Returns the conversations that have a turn running: at least those of one folder. */
  abstract Set<String> busyAround(Path dir, Deadline deadline);

  /** Asks for a turn to stop. The caller must watch that it does. */
  abstract void interrupt(String id, Path dir, Deadline deadline);

  /** Returns whether a turn of the run's conversation began after a time. */
  abstract boolean wasPromptedAfter(Run run, Instant time, Deadline deadline);

  abstract Reply newestReply(Run run, Deadline deadline);

  /** Returns the arguments that open a run in a terminal. */
  abstract List<String> attachArguments(Run run);

  /** Returns whether a run's turn waits for a permission that only a person can give. */
  boolean awaitsPermission(Run run, Deadline deadline) {
    return false;
  }

  /** Refuses a command or a model that OpenCode lacks. Its own error would name neither. */
  final void checkKnows(Path dir, String command, String model, Deadline deadline) {
    List<String> commands = commands(dir, deadline);
    if (!commands.contains(command)) {
      throw Checks.badArgument(
          "OpenCode has no command "
              + Text.quoted(command)
              + " in "
              + dir
              + ". It has "
              + endpoint.excerpt(String.join(", ", commands))
              + ".");
    }
    if (!models(dir, deadline).contains(model)) {
      throw Checks.badArgument(
          "OpenCode has no model "
              + Text.quoted(model)
              + ". `opencode models` lists those that it has.");
    }
  }

  /** Makes a conversation, reads it back, and returns its id. */
  final String create(Path dir, String title, Optional<String> model, Deadline deadline) {
    Receipt receipt = door(createCall(dir, title, model)).open(() -> false, deadline);
    if (receipt.status() != Receipt.Status.OK) {
      SessionControlException failure =
          SessionControlException.of(receipt.reason(), receipt.message());
      throw receipt.status() == Receipt.Status.LOST
          ? RunFailures.after(failure, Effect.UNKNOWN, MAYBE_MADE)
          : failure;
    }
    try {
      String id = checkId(receipt.created().map(SessionRef::id).orElse(""));
      if (!folderOf(id, deadline).equals(Optional.of(dir.toString()))) {
        throw SessionControlException.of(
            Reason.NOT_VERIFIED,
            "OpenCode does not show its new conversation " + id + " in " + dir + ".");
      }
      return id;
    } catch (SessionControlException e) {
      throw RunFailures.after(e, Effect.UNKNOWN, MAYBE_MADE);
    }
  }

  /** Returns whether a run's driver lives, or else whether it has a turn running. */
  final boolean isWorking(SavedRun saved, Deadline deadline) {
    return saved.liveDriver().isPresent() || !turnsOf(saved.run(), deadline).isEmpty();
  }

  /** Returns the busy ones of a run's conversation and those of its subagents, parents first. */
  final List<String> turnsOf(Run run, Deadline deadline) {
    Set<String> busy = busyAround(run.cwd(), deadline);
    return busy.isEmpty() ? List.of() : family(run, deadline).filter(busy::contains).toList();
  }

  /** Returns whether a run was stopped, and nobody has prompted it since. */
  final boolean staysStopped(Run run, Deadline deadline) {
    return run.stoppedAt().filter(time -> !wasPromptedAfter(run, time, deadline)).isPresent();
  }

  /** Returns the id of a run's conversation and those of its descendants, parents first. */
  final Stream<String> family(Run run, Deadline deadline) {
    Set<String> descendants =
        Refs.descendants(
            run.session(),
            parent ->
                children(parent, deadline)
                    .map(child -> checkId(child.path("id").asText()))
                    .toList());
    return Stream.concat(Stream.of(run.session()), descendants.stream());
  }

  final JsonNode readIn(Path dir, HttpCall call, Deadline deadline) {
    return read(OpenCodeRoutes.inFolder(product, dir.toString(), call), deadline);
  }

  /** Returns the failure for a program or a server that is later than OpenCode 2. */
  static SessionControlException later(Object what, Version version) {
    return SessionControlException.of(
        Reason.NO_DOOR,
        what + " is OpenCode " + version + ", and runs work only with versions 1 and 2.");
  }

  @Override
  protected final SessionControlException laterServer(Version version) {
    return later(endpoint, version);
  }

  @Override
  protected final String addressHint() {
    return "Another program may have that port.";
  }

  private String checkId(String id) {
    if (!SavedRun.SESSION_ID.matcher(id).matches()) {
      throw notOpenCode();
    }
    return id;
  }
}
