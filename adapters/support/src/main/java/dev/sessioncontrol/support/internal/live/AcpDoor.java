package dev.sessioncontrol.support.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import java.util.function.BooleanSupplier;

/** Sends one request to an agent of our own, which is started for it and loads no session. */
public record AcpDoor(
    ChildProcesses processes, HomeEnvironment home, Command command, String method, JsonNode params)
    implements Door {

  @Override
  public String ran() {
    return home.narrate(command) + ": " + method + " " + Json.write(params);
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    return open(() -> {}, halfway, deadline);
  }

  /** Runs a last check once the agent has started. If that throws, nothing is sent. */
  public Receipt open(Runnable lastCheck, BooleanSupplier halfway, Deadline deadline) {
    try (AcpAgent agent = AcpAgent.start(processes, command, deadline)) {
      lastCheck.run();
      return agent.change(method, params, halfway, deadline);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }
}
