package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** A new conversation in a {@code gemini --acp} of its own, guarded against the retention. */
record LiveChat(LiveConnection agent, GeminiHome home, String cwd) implements LiveConnection {
  static LiveConnection start(
      HarnessProgram gemini, GeminiHome home, GeminiStore store, Path cwd, Deadline deadline) {
    if (!home.canBeResumedIn()) {
      throw SessionControlException.of(
          Reason.NO_DOOR, "Gemini CLI cannot be led to a home that is not named .gemini.");
    }
    String folder = cwd.toString();
    Retention.of(new GeminiSettings(home, folder))
        .flatMap(rule -> home.projectOf(folder).map(project -> rule.onStarting(store, project)))
        .ifPresent(expiry -> expiry.checkNoneGoes(GeminiHarness.NAME));
    Command command =
        new Command(gemini.locate(), List.of("--acp"), home.context().environment(), cwd)
            .with(home.resumeVariables());
    return new LiveChat(AcpConnection.start(gemini, command, deadline).orElseThrow(), home, folder);
  }

  @Override
  public SessionRef ref() {
    return agent.ref();
  }

  @Override
  public String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    try {
      checkHasItsFile();
    } catch (SessionControlException e) {
      throw Checks.failedSend(e);
    }
    return agent.send(text, timeout);
  }

  @Override
  public void close() {
    agent.close();
  }

  /** Without it, the turn would be written to a file with no header, which nothing can read. */
  private void checkHasItsFile() {
    if (home.projectOf(cwd).stream()
        .flatMap(project -> ChatFile.roots(project).stream())
        .noneMatch(file -> file.isNamedFor(ref().id()))) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The file of "
              + ref().id()
              + " is gone, so the text was not sent. A Gemini CLI that starts in this folder"
              + " removes those that have had no turn. Start another conversation.");
    }
  }
}
