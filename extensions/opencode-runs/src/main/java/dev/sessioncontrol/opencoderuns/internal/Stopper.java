package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Stops a run. Ending its driver is not enough: the turn lives in the server. */
public record Stopper(Workplace workplace) {
  private static final Duration SETTLE = Duration.ofMillis(200);

  public Run stop(RunSelector selector) {
    return new Finder(workplace).underLock(selector, this::stop);
  }

  private Run stop(Entry entry, Deadline deadline) {
    Run run = entry.run();
    Optional<RunsClient> client = workplace.clientUnlessEnded(run.url(), deadline);
    Optional<Instant> earlierStop = run.stoppedAt();
    try {
      // First, or a driver that is still starting would submit its command after the abort.
      entry.saved().liveDriver().ifPresent(driver -> driver.end(deadline));
      if (client.isPresent()) {
        abortUntilIdle(client.get(), run, deadline);
        earlierStop = earlierStop.filter(time -> client.get().staysStopped(run, deadline));
      }
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e,
          Effect.UNKNOWN,
          "The turn of " + run.session() + " may go on, and the run is not marked as stopped.");
    }
    Instant when = earlierStop.orElse(Instant.now().truncatedTo(ChronoUnit.MILLIS));
    SavedRun stopped =
        new SavedRun(run.toBuilder().stoppedAt(when).build(), entry.saved().driverStart());
    try {
      workplace.state().write(entry.file(), stopped.toJson());
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e, Effect.PARTIAL, "The turn has ended, but the run is not marked as stopped.");
    }
    return stopped.with(RunStatus.STOPPED);
  }

  /** Idle must be read twice, because the status turns busy a moment after a prompt arrives. */
  private static void abortUntilIdle(RunsClient client, Run run, Deadline deadline) {
    boolean wasIdle = false;
    while (true) {
      List<String> turns = client.turnsOf(run, deadline);
      if (turns.isEmpty() && wasIdle) {
        return;
      }
      wasIdle = turns.isEmpty();
      turns.forEach(id -> client.interrupt(id, run.cwd(), deadline));
      deadline.pause(SETTLE, "waiting for the turn to end");
    }
  }
}
