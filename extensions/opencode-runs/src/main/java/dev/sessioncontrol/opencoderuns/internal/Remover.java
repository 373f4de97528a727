package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Forgets a run that is not working. It removes our own files, and nothing else. */
public record Remover(Workplace workplace) {
  public Run remove(RunSelector selector) {
    return new Finder(workplace).underLock(selector, this::remove);
  }

  private Run remove(Entry entry, Deadline deadline) {
    SavedRun saved = entry.saved();
    Run run = saved.run();
    Optional<RunsClient> client = workplace.clientUnlessEnded(run.url(), deadline);
    // Forgotten, it would go on with nobody able to find it.
    if (client
        .map(server -> server.isWorking(saved, deadline))
        .orElseGet(() -> saved.liveDriver().isPresent())) {
      throw SessionControlException.of(
          Reason.IN_USE, "The run of " + Text.quoted(run.branch()) + " is working. Stop it first.");
    }
    RunFiles state = workplace.state();
    List<Path> logs = logsOfNoOtherRun(entry);
    state.delete(entry.file());
    try {
      logs.forEach(state::delete);
    } catch (SessionControlException e) {
      throw RunFailures.after(e, Effect.PARTIAL, "The run is removed, but that log stays.");
    }
    return saved.with(run.stoppedAt().isPresent() ? RunStatus.STOPPED : RunStatus.IDLE);
  }

  /** Returns its log, and those of the branch's earlier runs, of which nothing else is left. */
  private List<Path> logsOfNoOtherRun(Entry entry) {
    RunFiles state = workplace.state();
    // By name, since another caller may have spelled the state folder in another way.
    List<String> wanted =
        state.readAll(unreadable -> {}).stream()
            .filter(other -> !other.file().equals(entry.file()))
            .flatMap(other -> other.run().logPath().stream())
            .map(StoreFiles::name)
            .toList();
    return state.logsOf(entry.run().branch()).stream()
        .filter(log -> !wanted.contains(StoreFiles.name(log)))
        .toList();
  }
}
