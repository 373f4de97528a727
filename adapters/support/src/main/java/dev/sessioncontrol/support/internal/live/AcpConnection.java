package dev.sessioncontrol.support.internal.live;

import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/**
 * One conversation in an agent of its own.
 *
 * @param sessionId the agent's name for the conversation, which need not be the store's
 */
public record AcpConnection(SessionRef ref, AcpAgent agent, String sessionId)
    implements LiveConnection {
  @Override
  public String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    try {
      return agent.prompt(sessionId, text, Deadline.after(timeout));
    } catch (SessionControlException e) {
      throw Checks.failedSend(e);
    }
  }

  @Override
  public void close() {
    agent.close();
  }
}
