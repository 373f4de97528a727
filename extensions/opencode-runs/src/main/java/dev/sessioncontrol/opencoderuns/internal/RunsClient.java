package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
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
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The client of the runs' server, with the checks and the advice that are the runs' own. */
final class RunsClient extends AbstractOpenCodeClient {
  static final ServerLogin LOGIN = new ServerLogin(Product.OPENCODE);

  private static final String MAYBE_MADE = "An empty conversation may have been made.";

  RunsClient(Http http, Endpoint endpoint) {
    super(Product.OPENCODE, http, endpoint, "run", Reason.DOOR_FAILED);
  }

  /**
   * Refuses a command or a model that OpenCode lacks. The driver's own error would name neither.
   */
  void checkKnows(Path dir, String command, String model, Deadline deadline) {
    List<String> commands = new ArrayList<>();
    read(OpenCodeRoutes.inFolder(product, dir.toString(), OpenCodeRoutes.COMMANDS), deadline)
        .forEach(each -> commands.add(each.path("name").asText()));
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
    HttpCall providers = OpenCodeRoutes.inFolder(product, dir.toString(), OpenCodeRoutes.PROVIDERS);
    for (JsonNode provider : read(providers, deadline).path("providers")) {
      String prefix = provider.path("id").asText() + "/";
      if (model.startsWith(prefix)
          && provider.path("models").has(model.substring(prefix.length()))) {
        return;
      }
    }
    throw Checks.badArgument(
        "OpenCode has no model "
            + Text.quoted(model)
            + ". `opencode models` lists those that it has.");
  }

  /** Makes a conversation, reads it back, and returns its id. */
  String create(Path dir, String title, Deadline deadline) {
    HttpCall call =
        OpenCodeRoutes.inFolder(product, dir.toString(), OpenCodeRoutes.create(Optional.of(title)));
    Receipt receipt = door(call).open(() -> false, deadline);
    if (receipt.status() != Receipt.Status.OK) {
      SessionControlException failure =
          SessionControlException.of(receipt.reason(), receipt.message());
      throw receipt.status() == Receipt.Status.LOST
          ? RunFailures.after(failure, Effect.UNKNOWN, MAYBE_MADE)
          : failure;
    }
    try {
      String id = checkId(receipt.created().map(SessionRef::id).orElse(""));
      if (!readUnlessGone(OpenCodeRoutes.session(id), deadline)
          .map(stored -> stored.path("directory").asText())
          .equals(Optional.of(dir.toString()))) {
        throw SessionControlException.of(
            Reason.NOT_VERIFIED,
            "OpenCode does not show its new conversation " + id + " in " + dir + ".");
      }
      return id;
    } catch (SessionControlException e) {
      throw RunFailures.after(e, Effect.UNKNOWN, MAYBE_MADE);
    }
  }

  /** Returns whether a run's driver lives, or else whether its conversation is busy. */
  boolean isWorking(SavedRun saved, Deadline deadline) {
    Run run = saved.run();
    return saved.liveDriver().isPresent()
        || busy(run.cwd().toString(), deadline).contains(run.session());
  }

  /** Returns a conversation's id and those of its descendants, parents first. */
  Stream<String> family(String id, Deadline deadline) {
    return Stream.concat(
        Stream.of(id), Refs.descendants(id, parent -> children(parent, deadline)).stream());
  }

  /** Returns the failure for a program or a server that is OpenCode 2 or later. */
  static SessionControlException later(Object what, Version version) {
    return SessionControlException.of(
        Reason.NO_DOOR, what + " is OpenCode " + version + ", and runs work only with version 1.");
  }

  @Override
  protected SessionControlException laterServer(Version version) {
    return later(endpoint, version);
  }

  @Override
  protected String credentialsHint() {
    return "Set %s and %s as they were when it was started."
        .formatted(LOGIN.passwordVariable(), LOGIN.userVariable());
  }

  @Override
  protected String addressHint() {
    return "Another program may have that port.";
  }

  private List<String> children(String id, Deadline deadline) {
    return readUnlessGone(OpenCodeRoutes.children(id), deadline).stream()
        .flatMap(JsonNode::valueStream)
        .map(child -> checkId(child.path("id").asText()))
        .toList();
  }

  private String checkId(String id) {
    if (!SavedRun.SESSION_ID.matcher(id).matches()) {
      throw notOpenCode();
    }
    return id;
  }
}
