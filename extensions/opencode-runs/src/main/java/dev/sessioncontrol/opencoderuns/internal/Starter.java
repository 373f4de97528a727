package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunOutcome.Cause;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reuses a branch's run or makes one, under the branch's lock. */
public record Starter(
    Workplace workplace, String branch, Path dir, Submission submission, RunsClient client) {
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
    RunsClient client =
        workplace.client(new SharedServer(workplace).ensure().url(), workplace.step());
    Starter starter = new Starter(workplace, branch, dir, submission, client);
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
    return RunOutcome.of(saved.with(RunStatus.WORKING), Cause.RUNNING, List.of());
  }

  private RunOutcome create(Cause cause, @Nullable String damage, Deadline deadline) {
    Optional<FirstTurn> turn = FirstTurn.prepare(workplace, client, submission, dir, deadline);
    String id = client.create(dir, branch, turn.map(FirstTurn::model), deadline);
    SavedRun saved = new SavedRun(describe(id), null);
    List<String> warnings = new ArrayList<>(submission.warnings());
    try {
      if (cause != Cause.IDLE) {
        workplace.state().setAside(branch).ifPresent(kept -> warnings.add(replaced(damage, kept)));
      }
      workplace.state().save(saved);
    } catch (SessionControlException e) {
      throw FirstTurn.neverBegun(id, e);
    }
    turn.flatMap(FirstTurn::warning).ifPresent(warnings::add);
    Run run = turn.map(first -> first.begin(saved, deadline)).orElse(saved.with(RunStatus.IDLE));
    return RunOutcome.of(run, cause, warnings);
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
}
