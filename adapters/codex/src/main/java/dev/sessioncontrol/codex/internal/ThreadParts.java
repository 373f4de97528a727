package dev.sessioncontrol.codex.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names what a backup holds of a thread: its rollouts and its name. Codex makes its rows again from
 * those.
 */
final class ThreadParts {
  /** The part with the whole name, of which a row's title may be only the start. */
  static final String NAME = "name";

  /** Starts the name of a rollout's second copy, which is kept and never put back. */
  static final String SPARE = "spare/";

  private final CodexHome home;
  private final PartCollector parts;
  private final Deadline deadline;

  ThreadParts(CodexHome home, PartCollector parts, Deadline deadline) {
    this.home = home;
    this.parts = parts;
    this.deadline = deadline;
  }

  /** Returns a rollout's name in a backup: its path while it is active, also if it is archived. */
  static String nameOf(RolloutName rollout, boolean compressed) {
    return "sessions/%s/%s%s"
        .formatted(
            rollout.day().replace('-', '/'),
            rollout.plain(),
            compressed ? RolloutName.COMPRESSED : "");
  }

  void add(SessionRow row, ThreadNames names) {
    String id = row.ref().id();
    Batch once = Batch.ofPlans(1);
    // A delete removes every file with the id, so the row alone does not tell what to keep.
    RolloutWalk walk = RolloutWalk.once(home, once, deadline);
    try (ThreadIndex index = ThreadIndex.open(home, deadline)) {
      StoredThread thread =
          StoredThread.read(id, index, walk, List.of())
              .orElseThrow(
                  () -> StoreErrors.unreadable(home.folder(), "it has no thread " + id, null));
      addRollouts(thread);
      addName(thread, row, names);
      thread.current().ifPresent(newest -> noteSource(id, Lineage.of(newest, walk)));
      noteExtras(thread, index);
      new Relatives(home, index, once, deadline)
          .children(id)
          .forEach(child -> parts.child(StoredThread.ref(child)));
    }
  }

  /**
   * The newest comes first. A Codex that finds an older one alone would take that for the thread,
   * with the turns that a revert has undone.
   */
  private void addRollouts(StoredThread thread) {
    List<Rollout> newestFirst = new ArrayList<>(thread.rollouts());
    Collections.reverse(newestFirst);
    Set<RolloutName> added = new HashSet<>();
    for (Rollout rollout : newestFirst) {
      if (added.add(rollout.name())) {
        parts.file(nameOf(rollout.name(), rollout.isCompressed()), rollout.path());
      } else {
        parts.file(SPARE + FileParts.name(home.folder(), rollout.path()), rollout.path());
        parts.notRestored(
            "A second copy of a rollout, %s, is in the backup but is not put back."
                .formatted(rollout.path()));
      }
    }
  }

  private void addName(StoredThread thread, SessionRow row, ThreadNames names) {
    Stream.concat(
            Stream.ofNullable(thread.entry()).map(ThreadIndex.Entry::name),
            Stream.of(names.of(thread.id())))
        .filter(name -> ThreadNames.isTitleOf(row, name))
        .findFirst()
        .ifPresent(name -> parts.content(NAME, name, out -> out.write(name.getBytes(UTF_8))));
  }

  /** Putting the source's rollouts back with a fork's would bring the source back too. */
  private void noteSource(String thread, Lineage lineage) {
    Stream.concat(
            lineage.rollouts().stream().map(rollout -> rollout.name().thread()),
            lineage.lost().stream())
        .filter(owner -> !owner.equals(thread))
        .findFirst()
        .ifPresent(
            source ->
                parts.notRestored(
                    "%s takes its earlier history from %s, and can be restored only while Codex has that."
                        .formatted(thread, source)));
  }

  private void noteExtras(StoredThread thread, ThreadIndex index) {
    List<String> lost = new ArrayList<>();
    if (index.isFiled(thread.id())) {
      lost.add("pin, section or project");
    }
    lost.addAll(Extra.of(thread.id(), home, deadline));
    if (!lost.isEmpty()) {
      parts.notRestored(
          "%s comes back without its %s.".formatted(thread.id(), String.join(" and its ", lost)));
    }
  }
}
