package dev.sessioncontrol.codex.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.codex.internal.RestoreLook.Step;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Puts a backup's rollouts back, and has Codex make the rest from them: the rows, the lists of
 * turns, the names and the archived state.
 *
 * <p>A thread goes back as an active one, since Codex names no archived thread. Each step is taken
 * only where the store shows it undone, so a repeat finishes a restore that was cut short.
 */
final class ThreadRestore extends AbstractAttempt<CodexHome> {
  private static final String NO_SUCH_TURN = "none";

  private final Command command;
  private final Supplier<ThreadNames> freshNames;
  private final BackupContents backup;
  private final List<KeptThread> threads;
  private final Refusals refusals;
  private PutBack files;

  ThreadRestore(
      Change<CodexHome> change,
      BackupContents backup,
      CodexRelease release,
      Supplier<ThreadNames> freshNames) {
    super(change);
    this.command = release.appServer(home);
    this.freshNames = freshNames;
    this.backup = backup;
    this.files = new PutBack(home.folder(), backup, KeptThread::isRolloutOf, KeptThread::isNoFile);
    this.threads = backup.rows().stream().map(row -> KeptThread.read(row, backup)).toList();
    this.refusals = new Refusals(verb);
    keptRollouts().forEach(rollout -> release.checkReads(rollout.head()));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (RestoreLook look = look(deadline)) {
      files = placed(look);
      for (KeptThread kept : threads) {
        if (look.find(kept.id()).map(StoredThread::entry).isEmpty()) {
          files.checkNothingInTheWay(kept.row().ref());
        }
        checkHasItsSource(kept, look);
      }
      look.addTo(snapshot);
    }
  }

  /** Returns where the rollouts go in this store. The backup's own names have been checked. */
  private PutBack placed(RestoreLook look) {
    Set<SessionRef> archived =
        threads.stream()
            .filter(kept -> look.find(kept.id()).filter(StoredThread::isArchived).isPresent())
            .map(kept -> kept.row().ref())
            .collect(toSet());
    return new PutBack(
        home.folder(),
        new IntoArchive(backup, archived),
        (row, name) -> true,
        KeptThread::isNoFile);
  }

  /** The history that a rollout refers to must be in the backup or in the store. */
  private void checkHasItsSource(KeptThread kept, RestoreLook look) {
    for (KeptThread.KeptRollout rollout : kept.rollouts()) {
      RolloutHead.Base base = rollout.head().historyBase();
      if (base != null
          && keptRollouts().noneMatch(other -> other.name().historyId().equals(base.historyId()))) {
        look.lineageFrom(base).checkWhole(kept.id());
      }
    }
  }

  @Override
  protected Door door() {
    return Door.of(
        files.ran()
            + ", then "
            + home.environment().narrate(command)
            + ": thread/read, and where needed thread/fork to list the turns, thread/name/set and"
            + " thread/archive",
        // Codex starts first, so that one which cannot leaves the store as it was.
        (halfway, deadline) ->
            home.exists()
                ? Errand.run(
                    change, command, RpcHandler.NONE, deadline, codex -> restore(codex, deadline))
                : restoreIntoNewHome(deadline));
  }

  private Receipt restore(Errand codex, Deadline deadline) {
    Receipt written = putBack(deadline);
    return written.status() == Receipt.Status.OK ? takeUp(codex, deadline) : written;
  }

  /** Codex does not start in a home that is not there, and the first rollout makes it. */
  private Receipt restoreIntoNewHome(Deadline deadline) {
    Receipt written = putBack(deadline);
    return written.status() == Receipt.Status.OK
        ? Door.ofLaterStep(
            Errand.run(
                change, command, RpcHandler.NONE, deadline, codex -> takeUp(codex, deadline)))
        : written;
  }

  /** A thread that has all its rollouts gets none, since Codex may have moved or unpacked them. */
  private Receipt putBack(Deadline deadline) {
    Snapshot.Builder whole = Snapshot.builder(home.source());
    try (RestoreLook look = look(deadline)) {
      threads.stream()
          .filter(kept -> look.find(kept.id()).filter(kept::hasAllRolloutsIn).isPresent())
          .forEach(kept -> whole.add(observation(Observation.Role.TARGET, kept.row()).build()));
    }
    return files.write(whole.build(), UnaryOperator.identity(), deadline);
  }

  /**
   * An archive takes children along, so each step is taken for all threads before the next. A
   * thread for which Codex refuses one gets no further, and does not hold up the others.
   */
  private Receipt takeUp(Errand codex, Deadline deadline) {
    Map<String, Receipt> refused = new LinkedHashMap<>();
    for (Step step : Step.values()) {
      for (KeptThread kept : lacking(step, deadline)) {
        if (!refused.containsKey(kept.id())) {
          Receipt receipt = take(step, kept, codex, deadline);
          if (receipt.status() != Receipt.Status.OK) {
            refused.put(kept.id(), receipt);
          }
        }
      }
    }
    return refused.values().stream().findFirst().orElse(Receipt.ok());
  }

  private List<KeptThread> lacking(Step step, Deadline deadline) {
    try (RestoreLook look = look(deadline)) {
      return threads.stream().filter(kept -> look.lacks(kept, step)).toList();
    }
  }

  private Receipt take(Step step, KeptThread kept, Errand codex, Deadline deadline) {
    return switch (step) {
      case ROW -> refusals.ofReply(codex.call("thread/read", Errand.about(kept.id())));
      case TURNS -> listTurns(kept, codex);
      case NAME -> refusals.ofReply(codex.name(kept.id(), kept.name().orElseThrow()));
      case ARCHIVE -> archive(kept, codex, deadline);
    };
  }

  /**
   * Asks for a fork at a turn that no thread has. Codex lists the turns of the whole history to
   * look for it, and refuses: that is no failure, and the list is read back. A resume would list
   * only the newest rollout's, need the thread's model provider, and start its MCP servers.
   */
  private static Receipt listTurns(KeptThread kept, Errand codex) {
    codex.call(
        "thread/fork",
        Errand.about(kept.id())
            .put("lastTurnId", NO_SUCH_TURN)
            .put("ephemeral", true)
            .put("excludeTurns", true));
    return Receipt.ok();
  }

  /** Archives a thread, and takes out again the children that went along and are to be active. */
  private Receipt archive(KeptThread kept, Errand codex, Deadline deadline) {
    List<String> toStayActive;
    try (RestoreLook look = look(deadline)) {
      if (!look.lacks(kept, Step.ARCHIVE)) {
        return Receipt.ok();
      }
      toStayActive = look.toStayActiveBelow(kept.id());
    }
    Receipt receipt = move(SessionVerb.ARCHIVE, kept.id(), codex, deadline);
    for (String child : toStayActive) {
      if (receipt.status() == Receipt.Status.OK
          && StoredThread.find(child, home, deadline)
              .filter(StoredThread::isArchived)
              .isPresent()) {
        receipt = move(SessionVerb.UNARCHIVE, child, codex, deadline);
      }
    }
    return receipt;
  }

  /** A Codex that is ended between a rollout's move and its row's update strands the thread. */
  private Receipt move(SessionVerb move, String thread, Errand codex, Deadline deadline) {
    BooleanSupplier halfway = Halfway.of(move, this, snapshot(deadline));
    return refusals.ofReply(codex.call("thread/" + move.wireName(), Errand.about(thread), halfway));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    List<StoredThread> found;
    try (RestoreLook look = look(deadline)) {
      found = look.addTo(snapshot);
    }
    new Mismatches(home, WriterLocks.of(home), found, deadline)
        .messages()
        .forEach(snapshot::warning);
  }

  private RestoreLook look(Deadline deadline) {
    return new RestoreLook(home, threads, freshNames.get(), deadline);
  }

  private Snapshot snapshot(Deadline deadline) {
    Snapshot.Builder now = Snapshot.builder(home.source());
    try (RestoreLook look = look(deadline)) {
      look.addTo(now);
    }
    return now.build();
  }

  private Stream<KeptThread.KeptRollout> keptRollouts() {
    return threads.stream().flatMap(kept -> kept.rollouts().stream());
  }
}
