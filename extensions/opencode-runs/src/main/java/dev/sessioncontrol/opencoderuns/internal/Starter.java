package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunOutcome.Cause;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reuses a branch's run or makes one, under the branch's lock. */
public record Starter(
    Workplace workplace, String branch, Path dir, Submission submission, RunsClient client) {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  /** Checks a request, and carries it out with one client that makes all of its calls. */
  public static RunOutcome start(Workplace workplace, RunRequest request) {
    workplace.checkBind();
    Path dir = Folders.real(request.cwd());
    Checks.require(
        Files.isDirectory(dir), "dir " + Text.excerpt(dir.toString()) + " is not a folder.");
    if (ESCAPE.matcher(dir.toString()).find()) {
      throw Checks.badArgument(
          "OpenCode cannot work in "
              + Text.excerpt(dir.toString())
              + ": it takes a % before two hexadecimal digits for an escape. Rename the folder.");
    }
    String branch =
        request.branch().map(Branches::checkName).orElseGet(() -> Branches.current(dir, workplace));
    Submission submission = Submission.of(request, Configuration.read(workplace));
    RunsClient client = workplace.client(workplace.address().url());
    Starter starter = new Starter(workplace, branch, dir, submission, client);
    new SharedServer(workplace).ensure();
    return workplace.underLockOf(branch, deadline -> starter.decide(request.forceNew(), deadline));
  }

  private RunOutcome decide(boolean forceNew, Deadline deadline) {
    if (forceNew) {
      return create(Cause.FORCED, null, deadline);
    }
    SavedRun saved;
    try {
      saved = workplace.state().read(branch).map(RunFiles.Entry::saved).orElse(null);
    } catch (SessionControlException e) {
      RunFailures.throwIfCancelled(e);
      return create(Cause.UNREADABLE, e.getMessage(), deadline);
    }
    if (saved == null) {
      return create(Cause.MISSING, null, deadline);
    }
    Run run = saved.run();
    if (!run.url().equals(workplace.address().url())) {
      return create(Cause.SERVER_MISMATCH, null, deadline);
    }
    if (!client.isWorking(saved, deadline)) {
      return create(Cause.IDLE, null, deadline);
    }
    if (!Branches.checkout(run.cwd()).equals(Branches.checkout(dir))) {
      throw SessionControlException.of(
          Reason.IN_USE,
          "The run of "
              + Text.quoted(branch)
              + " is working in another checkout, "
              + run.cwd()
              + ". Stop it, or ask for a new run.");
    }
    return RunOutcome.of(saved.withStatus(Optional.of(true)), Cause.RUNNING, List.of());
  }

  private RunOutcome create(Cause cause, @Nullable String damage, Deadline deadline) {
    String command = submission.command();
    Program program = null;
    if (command != null) {
      program = workplace.program();
      client.checkKnows(dir, command, Objects.requireNonNull(submission.model()), deadline);
    }
    String id = client.create(dir, branch, deadline);
    SavedRun saved = new SavedRun(describe(id), null);
    List<String> warnings = new ArrayList<>(submission.warnings());
    try {
      if (cause != Cause.IDLE) {
        workplace.state().setAside(branch).ifPresent(kept -> warnings.add(replaced(damage, kept)));
      }
      save(saved);
      if (program != null) {
        saved = drive(saved.run(), program);
      }
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e, Effect.PARTIAL, "The conversation " + id + " was made, and nothing drives it.");
    }
    boolean working = program != null && awaitTurn(saved, deadline);
    return RunOutcome.of(saved.withStatus(Optional.of(working)), cause, warnings);
  }

  private Run describe(String id) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    return Run.builder(id, branch, dir, workplace.address().url(), now)
        .code(Branches.workItem(branch))
        .issue(submission.issue())
        .purpose(submission.purpose())
        .model(submission.model())
        .build();
  }

  private static String replaced(@Nullable String damage, Path kept) {
    return damage != null
        ? damage + " It was moved to " + kept + "."
        : "The branch's earlier run was left as it is. While it works it is listed, and can be"
            + " stopped by its session id.";
  }

  private SavedRun drive(Run run, Program program) {
    Path log = workplace.state().branchFile(run.branch(), "log");
    List<String> arguments =
        Arguments.driver(
            ServerAddress.toReach(run.url()).toString(),
            run.session(),
            run.cwd().toString(),
            run.model().orElse(""),
            Objects.requireNonNull(submission.command()),
            submission.arguments());
    ProcessIdentity driver = workplace.launch(program, arguments, run.cwd(), log);
    SavedRun driven =
        new SavedRun(run.toBuilder().driverPid(driver.pid()).logPath(log).build(), driver.start());
    try {
      save(driven);
    } catch (SessionControlException e) {
      // Unrecorded, it would go on approving permissions with nobody able to find it.
      driver.abandon();
      throw e;
    }
    return driven;
  }

  private void save(SavedRun saved) {
    RunFiles state = workplace.state();
    state.write(state.branchFile(saved.run().branch(), "json"), saved.toJson());
  }

  /**
   * Waits until the server shows a reply, and returns whether the turn goes on. The driver's exit
   * code is no proof: it is 0 after a model's error too.
   */
  private boolean awaitTurn(SavedRun saved, Deadline deadline) {
    Run run = saved.run();
    String log = "See " + run.logPath().orElseThrow() + ".";
    boolean working;
    JsonNode newest;
    try {
      while (true) {
        // In this order: what has ended by now has also left its last message.
        working = client.isWorking(saved, deadline);
        newest = client.read(OpenCodeRoutes.messages(run.session(), 1), deadline).path(0);
        if (!working || hasBegun(newest) || hasFailed(newest)) {
          break;
        }
        deadline.pause(POLL, "waiting for the model's reply to begin");
      }
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e,
          Effect.UNKNOWN,
          "The run " + run.session() + " is saved and may yet work; it can be stopped. " + log);
    }
    if (hasBegun(newest) && !hasFailed(newest)) {
      return working;
    }
    String why =
        hasFailed(newest)
            ? "The turn failed with " + Text.excerpt(newest.at("/info/error/name").asText()) + "."
            : "The driver ended before the model replied.";
    String state = "The conversation " + run.session() + " stays. " + log;
    throw Checks.failure(Reason.DOOR_FAILED, Effect.PARTIAL, why + " " + state, null);
  }

  /** An empty reply is stored before the model is asked, so only a part shows that it answered. */
  private static boolean hasBegun(JsonNode message) {
    return message.at("/info/role").asText().equals("assistant")
        && !message.path("parts").isEmpty();
  }

  private static boolean hasFailed(JsonNode message) {
    return message.path("info").hasNonNull("error");
  }
}
