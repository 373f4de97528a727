package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The store at one moment, held against the threads of a backup. */
final class RestoreLook implements AutoCloseable {
  /** What Codex has to make for a thread whose rollouts are back, in the order of asking. */
  enum Step {
    ROW("its row"),
    TURNS("its list of turns"),
    NAME("its name"),
    ARCHIVE("its archived state");

    private final String lack;

    Step(String lack) {
      this.lack = lack;
    }
  }

  private final CodexHome home;
  private final List<KeptThread> threads;
  private final Deadline deadline;
  private final RolloutWalk walk;
  private final ThreadIndex index;
  private final ThreadNames names;
  private final PinnedIds desktopPins;

  RestoreLook(CodexHome home, List<KeptThread> threads, ThreadNames names, Deadline deadline) {
    this.home = home;
    this.threads = threads;
    this.names = names;
    this.desktopPins = PinnedIds.orUnknown(home::desktopPins);
    this.deadline = deadline;
    this.walk = new RolloutWalk(home, deadline);
    this.index = ThreadIndex.open(home, deadline);
  }

  Optional<StoredThread> find(String thread) {
    return StoredThread.read(thread, index, walk, List.of());
  }

  Lineage lineageFrom(RolloutHead.Base base) {
    return Lineage.from(base, walk);
  }

  /** Observes those of the backup's threads that are in the store, and returns them. */
  List<StoredThread> addTo(Snapshot.Builder snapshot) {
    List<StoredThread> found = new ArrayList<>();
    for (KeptThread kept : threads) {
      StoredThread stored = find(kept.id()).orElse(null);
      if (stored != null) {
        snapshot.add(describe(kept, stored));
        found.add(stored);
      }
    }
    return found;
  }

  private Observation describe(KeptThread kept, StoredThread stored) {
    Observation.Builder seen =
        AbstractAttempt.observation(Observation.Role.TARGET, stored.row(names, desktopPins))
            .traces(stored.traces());
    if (!kept.hasAllRolloutsIn(stored)) {
      seen.lacks("some of its rollouts");
    }
    Stream.of(Step.values())
        .filter(step -> lacks(kept, stored, step))
        .forEach(step -> seen.lacks(step.lack));
    if (stored.isStranded()) {
      seen.lacks("a rollout where its row says");
    }
    return seen.build();
  }

  boolean lacks(KeptThread kept, Step step) {
    return find(kept.id()).filter(stored -> lacks(kept, stored, step)).isPresent();
  }

  /** None of these is a state that the user can bring a restored thread back into. */
  private boolean lacks(KeptThread kept, StoredThread stored, Step step) {
    return switch (step) {
      case ROW -> stored.entry() == null;
      case TURNS -> stored.liesWholly(false) && lacksTurns(stored);
      case NAME -> stored.liesWholly(false) && lacksName(kept, stored.row(names, desktopPins));
      case ARCHIVE -> kept.row().archived() && !stored.liesWholly(true) && kept.isUntouched(stored);
    };
  }

  private boolean lacksTurns(StoredThread stored) {
    return stored
        .current()
        .filter(newest -> RolloutHead.readMeta(newest).orElse(RolloutHead.UNKNOWN).isPaginated())
        .filter(newest -> !Lineage.of(newest, walk).hasTurnsListed(home, deadline))
        .isPresent();
  }

  /** A reverted thread needs one even if it had none: Codex would title it by a later prompt. */
  private boolean lacksName(KeptThread kept, SessionRow now) {
    return kept.name().isPresent()
        && !now.title().equals(kept.row().title())
        && !ThreadNames.isTitleOf(now, names.of(kept.id()));
  }

  /** Returns the active descendants of a thread that the restore is not going to archive. */
  List<String> toStayActiveBelow(String thread) {
    return Refs.descendants(thread, index::spawnedBy).stream()
        .filter(this::isToStayActive)
        .toList();
  }

  private boolean isToStayActive(String thread) {
    return find(thread).filter(stored -> !stored.isArchived()).isPresent()
        && threads.stream()
            .noneMatch(kept -> kept.id().equals(thread) && lacks(kept, Step.ARCHIVE));
  }

  @Override
  public void close() {
    index.close();
  }
}
