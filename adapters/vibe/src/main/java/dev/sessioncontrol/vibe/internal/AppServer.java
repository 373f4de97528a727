package dev.sessioncontrol.vibe.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.RpcDialect;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A {@code vibe-app-server} of our own. It takes seconds to start, so changes share one. */
final class AppServer implements WarmPool.Helper, RpcDialect {
  private static final String NAME = "vibe-app-server";

  private volatile @Nullable RpcProgram running;

  static Program beside(Program vibe, HarnessContext context) {
    return beside(vibe, NAME, context);
  }

  /** Finds a program that was installed with a {@code vibe}, as that does itself. */
  static Program beside(Program vibe, String name, HarnessContext context) {
    String path = Folders.real(vibe.path()).resolveSibling(name).toString();
    ProgramSearch search = new ProgramSearch(context.environment());
    return search
        .find(path)
        .or(() -> search.find(name))
        .map(found -> new Program(found, found.toString()))
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.NOT_INSTALLED,
                    "There is no %s beside %s or on the PATH. Install Mistral Vibe 3 or later."
                        .formatted(name, vibe.path())));
  }

  /** What a door asks of the server. */
  interface Exchange {
    Receipt run(RpcProgram server, BooleanSupplier halfway, Deadline deadline);
  }

  /** Makes the doors to one home's server. */
  record Doors(Change<VibeHome> change, WarmPool<Command, AppServer> pool, Command command) {
    Door of(String method, JsonNode params) {
      return of(
          method + " " + Json.write(params),
          (server, halfway, deadline) -> server.change(method, params, halfway, deadline));
    }

    Door of(String words, Exchange exchange) {
      return Door.of(
          change.home().environment().narrate(command) + ": " + words,
          (halfway, deadline) ->
              pool.change(
                  command,
                  AppServer::new,
                  server -> server.start(change.program().processes(), command, deadline),
                  server -> exchange.run(requireNonNull(server.running), halfway, deadline)));
    }
  }

  private synchronized void start(ChildProcesses processes, Command command, Deadline deadline) {
    if (running == null) {
      running = RpcProgram.start(processes, command, this, RpcHandler.NONE, deadline);
    }
  }

  @Override
  public JsonNode greet(RpcProgram program, Deadline deadline) {
    ObjectNode hello = Json.object();
    hello.putObject("clientInfo").put("name", "session-control").put("version", "1");
    JsonNode greeting = program.call("initialize", hello, deadline);
    // The server ends at a notification that has no parameters.
    program.notify("initialized", Json.object());
    return greeting;
  }

  @Override
  public Reason reasonFor(JsonNode error) {
    return switch (error.path("code").asText()) {
      case "conflict" -> Reason.IN_USE;
      case "method_not_found" -> Reason.TOO_OLD;
      default -> Reason.DOOR_FAILED;
    };
  }

  @Override
  public boolean isUsable() {
    RpcProgram program = running;
    return program == null || program.isUsable();
  }

  @Override
  public void close() {
    RpcProgram program = running;
    if (program != null) {
      program.close();
    }
  }
}
