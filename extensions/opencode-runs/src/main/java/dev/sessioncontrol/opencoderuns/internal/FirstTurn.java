package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Submits a new run's command, and sees that the model takes it up.
 *
 * @param driver the program that submits it; null on OpenCode 2, whose server takes it
 */
record FirstTurn(
    Workplace workplace,
    RunsClient client,
    String command,
    String text,
    String model,
    @Nullable Program driver) {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Checks all that can be before a conversation is made. With no command there is no turn. */
  static Optional<FirstTurn> prepare(
      Workplace workplace, RunsClient client, Submission submission, Path dir, Deadline deadline) {
    String command = submission.command();
    if (command == null) {
      return Optional.empty();
    }
    String model = Objects.requireNonNull(submission.model());
    Program driver = client instanceof RunsClient2 ? null : workplace.program();
    if (driver != null) {
      // A batch file refuses some folders and names.
      workplace.command(driver, List.of(dir.toString(), model, command), dir).check();
    }
    client.checkKnows(dir, command, model, deadline);
    return Optional.of(
        new FirstTurn(workplace, client, command, submission.arguments(), model, driver));
  }

  /** Returns the failure that leaves a new conversation empty. */
  static SessionControlException neverBegun(String id, SessionControlException cause) {
    return RunFailures.after(
        cause, Effect.PARTIAL, "The conversation " + id + " was made, and nothing drives it.");
  }

  Optional<String> warning() {
    return driver != null
        ? Optional.empty()
        : Optional.of("On OpenCode 2, a request for a permission waits until you attach.");
  }

  /** Returns the run once the model's reply has begun. */
  Run begin(SavedRun saved, Deadline deadline) {
    if (client instanceof RunsClient2 server) {
      submit(server, saved.run(), deadline);
      return await(saved, deadline);
    }
    return await(drive(saved.run(), Objects.requireNonNull(driver)), deadline);
  }

  /** Leaves out the text, which is a prompt. */
  @Override
  public String toString() {
    return "FirstTurn[" + command + "]";
  }

  private void submit(RunsClient2 server, Run run, Deadline deadline) {
    Receipt receipt = server.submit(run.session(), command, text, deadline);
    if (receipt.status() != Receipt.Status.OK) {
      SessionControlException failure =
          SessionControlException.of(receipt.reason(), receipt.message());
      throw receipt.status() == Receipt.Status.LOST
          ? mayYetWork(run, failure)
          : neverBegun(run.session(), failure);
    }
  }

  private SavedRun drive(Run run, Program program) {
    Path log = workplace.state().logFile(run);
    ProcessIdentity process = null;
    try {
      process = launch(run, program, log);
      SavedRun driven =
          new SavedRun(
              run.toBuilder().driverPid(process.pid()).logPath(log).build(), process.start());
      workplace.state().save(driven);
      return driven;
    } catch (SessionControlException e) {
      if (process != null) {
        // Unrecorded, it would go on approving permissions with nobody able to find it.
        process.abandon();
      }
      throw neverBegun(run.session(), e);
    }
  }

  /** A batch file, such as npm's shim on Windows, gets the text as its input. */
  private ProcessIdentity launch(Run run, Program program, Path log) {
    if (!program.isBatchFile() || text.isEmpty()) {
      return driverOf(run, program, text).startDetached(log);
    }
    Path input = log.resolveSibling(log.getFileName() + ".input");
    try {
      StateFiles.replace(input, Arguments.asInput(text).getBytes(StandardCharsets.UTF_8));
      return driverOf(run, program, "").startDetached(input, log);
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "Cannot write " + input + ": " + FileErrors.why(e) + ".", e);
    } finally {
      // Windows may keep it, since the driver has it open.
      boolean unused = input.toFile().delete();
    }
  }

  private Command driverOf(Run run, Program program, String argument) {
    String url = ServerAddress.toReach(run.url()).toString();
    return workplace.command(
        program,
        Arguments.driver(url, run.session(), run.cwd().toString(), model, command, argument),
        run.cwd());
  }

  /** Waits until the server shows a reply. A driver's exit code is 0 after a model's error too. */
  private Run await(SavedRun saved, Deadline deadline) {
    Run run = saved.run();
    boolean working;
    RunsClient.Reply reply;
    try {
      while (true) {
        // In this order: what has ended by now has also left its last message.
        working = client.isWorking(saved, deadline);
        reply = client.newestReply(run, deadline);
        if (!working || reply.shows()) {
          break;
        }
        deadline.pause(POLL, "waiting for the model's reply to begin");
      }
    } catch (SessionControlException e) {
      throw mayYetWork(run, e);
    }
    String error = reply.error();
    if (reply.hasBegun() && error == null) {
      return saved.with(working ? RunStatus.WORKING : RunStatus.IDLE);
    }
    String why =
        error != null
            ? "The turn failed with " + Text.excerpt(error) + "."
            : "The " + (driver != null ? "driver" : "command") + " ended before the model replied.";
    String state = "The conversation " + run.session() + " stays. " + seeLog(run);
    throw Checks.failure(Reason.DOOR_FAILED, Effect.PARTIAL, why + " " + state, null);
  }

  private static SessionControlException mayYetWork(Run run, SessionControlException cause) {
    return RunFailures.after(
        cause,
        Effect.UNKNOWN,
        "The run %s is saved and may yet work; it can be stopped. %s"
            .formatted(run.session(), seeLog(run)));
  }

  private static String seeLog(Run run) {
    return "See " + run.logPath().map(Path::toString).orElse("the run's log") + ".";
  }
}
