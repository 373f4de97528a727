package dev.sessioncontrol.support.internal.live;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One conversation in an agent of its own.
 *
 * @param sessionId the agent's name for the conversation, which need not be the store's
 */
public record AcpConnection(SessionRef ref, AcpAgent agent, String sessionId)
    implements LiveConnection {
  /**
   * Starts a harness's agent on a new conversation, which is stored under the agent's name for it.
   *
   * @param command speaks the protocol, and runs in the conversation's folder
   */
  public static Optional<LiveConnection> start(
      HarnessProgram program, Command command, Deadline deadline) {
    AcpAgent agent = AcpAgent.start(program.processes(), command, deadline);
    return Optional.of(
        start(
            agent,
            requireNonNull(command.folder()),
            id -> SessionRef.of(program.harness(), id),
            deadline));
  }

  /**
   * Does the same in an agent that runs already, and ends it if that fails.
   *
   * @param naming gives the store's reference for the agent's name
   */
  public static LiveConnection start(
      AcpAgent agent, Path cwd, Function<String, SessionRef> naming, Deadline deadline) {
    try {
      return open(
          agent,
          () -> {
            String id = agent.newSession(AcpAgent.inFolder(cwd.toString()), deadline);
            return new AcpConnection(naming.apply(id), agent, id);
          });
    } catch (SessionControlException e) {
      throw Checks.failure(
          e.reason(),
          Effect.UNKNOWN,
          Text.sentence(e.getMessage()) + " An empty conversation may be left.",
          e);
    }
  }

  /** Opens a connection in an agent, which is ended if that fails. */
  public static LiveConnection open(AcpAgent agent, Supplier<AcpConnection> opening) {
    try {
      return opening.get();
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  @Override
  public String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    return agent.prompt(sessionId, text, timeout);
  }

  @Override
  public void close() {
    agent.close();
  }
}
