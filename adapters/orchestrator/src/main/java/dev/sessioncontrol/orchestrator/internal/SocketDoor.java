package dev.sessioncontrol.orchestrator.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Asks the running daemon, through its Unix socket. */
final class SocketDoor extends OrchestratorDoor {
  private static final String DO_NOT_REPEAT =
      " A request that is still queued, or a repeat, could end a newer conversation: list the"
          + " bindings first.";

  private final Request request;
  private final Optional<Long> pid;
  private final BooleanSupplier closed;

  SocketDoor(OrchestratorHome home, Request request, BooleanSupplier closed) {
    super("live", home, request);
    this.request = request;
    this.pid = DaemonLock.holder(home);
    this.closed = closed;
  }

  /** The daemon keeps running turns in memory alone, and has no verb that reports them. */
  @Override
  Activity activity() {
    return Activity.UNKNOWN;
  }

  /**
   * Returns whether a daemon serves a home. The lock's process id means nothing here if that runs
   * in another container, so this also connects and hangs up, which asks the daemon nothing.
   */
  static boolean hasDaemon(OrchestratorHome home, BooleanSupplier closed, Deadline deadline) {
    if (DaemonLock.holder(home).isPresent()) {
      return true;
    }
    try (LineSocket socket = new LineSocket(deadline, closed)) {
      socket.connect(home.socket());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    ObjectNode call = Json.object().put("op", request.op()).put("profile", home.profile());
    call.set("args", request.arguments());
    try (LineSocket socket = new LineSocket(deadline, closed)) {
      socket.connect(home.socket());
      // The daemon acts on a whole line only, so a write that fails has sent nothing.
      socket.writeLine(Json.write(call));
      return await(socket);
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.UNREACHABLE,
          pid.map(id -> "Process " + id).orElse("A process")
              + " holds "
              + home.lock()
              + ", but its socket takes no request: "
              + FileErrors.why(e)
              + ". If the daemon is starting or stopping, try again; if that process is not the"
              + " daemon, remove the lock.");
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  private Receipt await(LineSocket socket) {
    try {
      return accept(socket.readLine(), SocketDoor::failedMidway)
          .orElseGet(() -> lost(Reason.DOOR_FAILED, "What the daemon sent is not a reply."));
    } catch (IOException e) {
      return lost(Reason.DOOR_FAILED, "The daemon's reply was lost: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      return lost(e.reason(), e.getMessage());
    }
  }

  /** No refusal: the daemon ends a binding in memory first, and may then fail to save it. */
  private static Receipt failedMidway(String said) {
    return Receipt.lost(
        Reason.DOOR_FAILED,
        said + " The daemon may have ended the binding and failed to save that: see its log.");
  }

  private static Receipt lost(Reason reason, String cause) {
    return Receipt.lost(reason, cause + DO_NOT_REPEAT);
  }
}
