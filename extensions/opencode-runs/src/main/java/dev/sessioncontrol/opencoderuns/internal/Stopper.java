package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stops a run. Ending its driver is not enough: the turn lives in the server. */
public record Stopper(Workplace workplace) {
  private static final Duration SETTLE = Duration.ofMillis(200);

  public Run stop(RunSelector selector) {
    Finder finder = new Finder(workplace);
    String branch = finder.find(selector).run().branch();
    return workplace.underLockOf(
        branch,
        deadline -> {
          // A start may have held the lock, and has changed the state since.
          Entry entry = finder.find(selector);
          if (!entry.run().branch().equals(branch)) {
            throw SessionControlException.of(
                Reason.STALE,
                "The selector has just come to mean another branch's run. Try again.");
          }
          return stop(entry, deadline);
        });
  }

  private Run stop(Entry entry, Deadline deadline) {
    Run run = entry.run();
    RunsClient client = workplace.client(run.url());
    boolean served = client.versionIfListening(deadline).isPresent();
    if (!served) {
      checkServerIsGone(run.url());
    }
    try {
      // First, or a driver that is still starting would submit its command after the abort.
      entry.saved().liveDriver().ifPresent(driver -> driver.end(deadline));
      if (served) {
        abortUntilIdle(client, run, deadline);
      }
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e,
          Effect.UNKNOWN,
          "The turn of " + run.session() + " may go on, and the run is not marked as stopped.");
    }
    Instant when = run.stoppedAt().orElse(Instant.now().truncatedTo(ChronoUnit.MILLIS));
    SavedRun stopped =
        new SavedRun(run.toBuilder().stoppedAt(when).build(), entry.saved().driverStart());
    try {
      workplace.state().write(entry.file(), stopped.toJson());
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e, Effect.PARTIAL, "The turn has ended, but the run is not marked as stopped.");
    }
    return stopped.withStatus(Optional.of(false));
  }

  /** A turn ends with its server. One that lives where we cannot connect may still be working. */
  private void checkServerIsGone(URI url) {
    Optional<SavedServer> live =
        workplace.state().liveServer(url.getPort()).filter(server -> server.url().equals(url));
    if (live.isPresent()) {
      throw SessionControlException.of(
          Reason.UNREACHABLE,
          "The server, process "
              + live.get().process().pid()
              + ", is running but cannot be reached at "
              + url
              + ". See "
              + live.get().logPath()
              + ".");
    }
  }

  /** Idle must be read twice, because the status turns busy a moment after a prompt arrives. */
  private static void abortUntilIdle(RunsClient client, Run run, Deadline deadline) {
    String folder = run.cwd().toString();
    boolean wasIdle = false;
    while (true) {
      Set<String> busy = client.busy(folder, deadline);
      List<String> ours =
          busy.isEmpty()
              ? List.of()
              : client.family(run.session(), deadline).filter(busy::contains).toList();
      if (ours.isEmpty() && wasIdle) {
        return;
      }
      wasIdle = ours.isEmpty();
      ours.forEach(id -> client.abort(id, folder, deadline));
      deadline.pause(SETTLE, "waiting for the turn to end");
    }
  }
}
