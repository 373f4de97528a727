package dev.sessioncontrol.pi.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.ChildRpc;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A pi of our own that has one session's file open, for the length of one change. */
final class RpcSession {
  /** How pi is started on a file. */
  record Launch(Change<PiHome> change, Program pi, Path file) {
    /** Returns a door that starts pi, has it take some steps, and lets it end. */
    Door door(List<ObjectNode> requests, Function<RpcSession, Receipt> steps) {
      String ran =
          change.home().environment().narrate(command())
              + requests.stream().map(Json::write).collect(joining(", ", ": ", ""));
      return Door.of(ran, (unused, deadline) -> run(steps, deadline));
    }

    private Receipt run(Function<RpcSession, Receipt> steps, Deadline deadline) {
      ChildProcesses processes = change.program().processes();
      long size = StoreFiles.stat(file).map(BasicFileAttributes::size).orElse(0L);
      try (ChildRpc rpc = new ChildRpc(processes.start(command(), () -> false), RpcHandler.NONE)) {
        RpcSession session = new RpcSession(rpc, () -> isBeingRewritten(size), deadline);
        // Given a file that has gone meanwhile, pi starts a new session under its name.
        return session.id().equals(change.id())
            ? steps.apply(session)
            : Receipt.notSent(
                Reason.STALE,
                "pi opened another session than " + change.id() + " from " + file + ".");
      } catch (SessionControlException e) {
        return Receipt.notSent(e);
      }
    }

    private Command command() {
      List<String> arguments = new ArrayList<>(OPTIONS);
      arguments.addAll(List.of("--session", file.toString()));
      return change.home().environment().command(pi, arguments, change.home().store());
    }

    /** pi empties a file in an older format as it opens it, and writes it anew in place. */
    private boolean isBeingRewritten(long sizeBefore) {
      try {
        return StoreFiles.stat(file).filter(now -> now.size() < sizeBefore).isPresent();
      } catch (SessionControlException e) {
        return true;
      }
    }
  }

  /** pi works in the session's project, and must neither run nor fetch what that configures. */
  private static final List<String> OPTIONS =
      List.of("--mode", "rpc", "--offline", "--no-extensions", "--no-skills", "--no-context-files");

  private final ChildRpc rpc;
  private final BooleanSupplier halfway;
  private final Deadline deadline;

  private RpcSession(ChildRpc rpc, BooleanSupplier halfway, Deadline deadline) {
    this.rpc = rpc;
    this.halfway = halfway;
    this.deadline = deadline;
  }

  static ObjectNode naming(String title) {
    return Json.object().put("type", "set_session_name").put("name", title);
  }

  /** Returns the id of the session that pi is in now. */
  String id() {
    return ask(Json.object().put("type", "get_state")).at("/data/sessionId").asText();
  }

  /**
   * Sends a change, and says how far it got.
   *
   * @param what names it in a refusal, as in "the name"
   */
  Receipt send(ObjectNode request, String what) {
    try {
      JsonNode reply = ask(request);
      return reply.path("success").asBoolean()
          ? Receipt.ok()
          : Receipt.refused(
              Reason.DOOR_FAILED,
              "pi refused " + what + ": " + Text.excerpt(reply.path("error").asText()));
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }

  /** Even a question counts as a change, since pi may be rewriting the file before it answers. */
  private JsonNode ask(ObjectNode command) {
    return rpc.change(
        () -> rpc.command(command),
        halfway,
        "waiting for pi",
        stderr -> "pi ended without an answer. It said: " + Text.excerpt(stderr),
        deadline);
  }
}
