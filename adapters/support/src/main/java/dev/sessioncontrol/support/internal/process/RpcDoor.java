package dev.sessioncontrol.support.internal.process;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Starts a program of our own, sends it some requests until one fails, and lets it end. */
public record RpcDoor(
    ChildProcesses processes,
    HomeEnvironment home,
    Command command,
    RpcDialect dialect,
    List<Request> requests)
    implements Door {
  /** One step of a change. */
  public record Request(String method, JsonNode params) {}

  /** Returns the door to a command that works on a change's home. */
  public static RpcDoor of(
      Change<? extends LocalHome> change,
      Command command,
      RpcDialect dialect,
      Request... requests) {
    return new RpcDoor(
        change.program().processes(),
        change.home().environment(),
        command,
        dialect,
        List.of(requests));
  }

  @Override
  public String ran() {
    return requests.stream()
        .map(request -> request.method() + " " + Json.write(request.params()))
        .collect(joining(", then ", home.narrate(command) + ": ", ""));
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return open(() -> {}, halfway, deadline);
  }

  /** Runs a last check once the program has started. If that throws, nothing is sent. */
  public Receipt open(Runnable lastCheck, BooleanSupplier halfway, Deadline deadline) {
    return withProgram(
        program -> {
          lastCheck.run();
          for (Request request : requests) {
            Receipt receipt = program.change(request.method(), request.params(), halfway, deadline);
            if (receipt.status() != Receipt.Status.OK) {
              return receipt;
            }
          }
          return Receipt.ok();
        },
        deadline);
  }

  /**
   * Starts the program for steps that depend on its answers. They may throw only before they have
   * sent a change.
   */
  public Receipt withProgram(Function<RpcProgram, Receipt> steps, Deadline deadline) {
    try (RpcProgram program =
        RpcProgram.start(processes, command, dialect, RpcHandler.NONE, deadline)) {
      return steps.apply(program);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }
}
