package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The program of an agent, which is only ever run with the arguments that the caller gave. */
final class AgentProgram extends HarnessProgram {
  private final Agent agent;

  AgentProgram(HarnessContext context, Agent agent) {
    super(withVariables(context, agent), agent.command().get(0));
    this.agent = agent;
  }

  private static HarnessContext withVariables(HarnessContext context, Agent agent) {
    // In this order, and in a map that keeps it: Windows has the later of two spellings win.
    Map<String, String> environment = new LinkedHashMap<>(context.environment());
    environment.putAll(agent.variables());
    return context.toBuilder().environment(environment).build();
  }

  /** Returns nothing. The program may be a launcher, and no version of it was tested. */
  @Override
  public Optional<Version> version(Deadline deadline) {
    return Optional.empty();
  }

  /** Returns the command. It runs in the user's home, so that no project's settings count. */
  Command command() {
    Program found = locate();
    return new Command(
        found,
        agent.command().subList(1, agent.command().size()),
        context.environment(),
        new UserFolders(context.environment())
            .absoluteHome()
            .filter(Files::isDirectory)
            .orElse(found.path().getParent()));
  }

  AgentProcess start(RpcHandler handler, Deadline deadline) {
    return AgentProcess.start(agent, processes(), command(), handler, deadline);
  }
}
