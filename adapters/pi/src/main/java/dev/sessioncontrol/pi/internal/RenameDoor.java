package dev.sessioncontrol.pi.internal;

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
import dev.sessioncontrol.support.internal.process.LineRpc;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Has a pi of our own open a session's file, give it a name, and end. */
record RenameDoor(Change<PiHome> change, Program pi, Path file) implements Door {
  /** pi works in the session's project, and must neither run nor fetch what that configures. */
  private static final List<String> OPTIONS =
      List.of("--mode", "rpc", "--offline", "--no-extensions", "--no-skills", "--no-context-files");

  @Override
  public String ran() {
    return change.home().environment().narrate(command()) + ": " + Json.write(request());
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    String id = change.id();
    ChildProcesses processes = change.program().processes();
    try (LineRpc rpc = new LineRpc(processes.start(command(), () -> false), RpcHandler.NONE)) {
      // Given a file that has gone meanwhile, pi starts a new session under its name.
      JsonNode state = ask(rpc, Json.object().put("type", "get_state"), halfway, deadline);
      if (!state.at("/data/sessionId").asText().equals(id)) {
        return Receipt.notSent(
            Reason.STALE, "pi opened another session than " + id + " from " + file + ".");
      }
      return rename(rpc, halfway, deadline);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  private Receipt rename(LineRpc rpc, BooleanSupplier halfway, Deadline deadline) {
    try {
      JsonNode reply = ask(rpc, request(), halfway, deadline);
      return reply.path("success").asBoolean()
          ? Receipt.ok()
          : Receipt.refused(
              Reason.DOOR_FAILED,
              "pi refused the name: " + Text.excerpt(reply.path("error").asText()));
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }

  private ObjectNode request() {
    return Json.object().put("type", "set_session_name").put("name", change.title());
  }

  private Command command() {
    List<String> arguments = new ArrayList<>(OPTIONS);
    arguments.addAll(List.of("--session", file.toString()));
    return change.home().environment().command(pi, arguments, change.home().store());
  }

  /** Even a question counts as a change, since pi may be rewriting the file before it answers. */
  private static JsonNode ask(
      LineRpc rpc, ObjectNode command, BooleanSupplier halfway, Deadline deadline) {
    return rpc.change(
        () -> rpc.command(command),
        halfway,
        "waiting for pi",
        stderr -> "pi ended without an answer. It said: " + Text.excerpt(stderr),
        deadline);
  }
}
