package dev.sessioncontrol.hermes.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.Halfway;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes every row of a conversation by the CLI, and looks for each row and file afterwards. */
final class DeleteAttempt implements Attempt {
  private final CliDoor door;
  private final String id;
  private final Batch batch;
  private final Map<SessionRef, Conversation> watched = new HashMap<>();
  private List<String> steps;

  DeleteAttempt(CliDoor door, String id, Batch batch) {
    this.door = door;
    this.id = id;
    this.batch = batch;
    this.steps = List.of(id);
  }

  @Override
  public String lockKey() {
    return door.home().location();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(door.home().database());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return door.version(deadline);
  }

  @Override
  public String ran() {
    return steps.stream().map(door::delete).map(door::narrate).collect(joining(" && "));
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    try (DatabaseStore store = DatabaseStore.open(door.home(), deadline)) {
      Optional<Conversation> target = new Lineage(store).target(id);
      if (target.isPresent()) {
        Deletion deletion =
            Deletion.of(
                target.get(),
                store,
                batch.once(
                    Deletion.Delegations.class, lockKey(), () -> Deletion.Delegations.of(store)));
        steps = deletion.steps();
        snapshot.add(watch(Role.TARGET, deletion.target(), store));
        deletion
            .subagents()
            .forEach(subagent -> snapshot.add(watch(Role.TAKEN_ALONG, subagent, store)));
        Stream.concat(deletion.children().stream(), deletion.lookalikes().stream())
            .forEach(other -> snapshot.add(watch(Role.BYSTANDER, other, store)));
        warn(snapshot, deletion);
        Copies.name(door.home(), deletion.target(), snapshot);
      } else {
        checkNoFileIsLeft();
      }
    }
    return snapshot.build();
  }

  /** Stops at the first row that stays: with the newest gone, the rest would have another id. */
  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    List<String> planned = steps;
    for (int done = 0; done < planned.size(); done++) {
      String step = planned.get(done);
      Receipt receipt =
          door.open(door.delete(step), Halfway.of(SessionVerb.DELETE, this, before), deadline);
      if (receipt.status() == Receipt.Status.NOT_SENT && done > 0) {
        // The earlier steps were sent, so this is no longer a call without effect.
        return Receipt.refused(receipt.reason(), receipt.message());
      }
      steps = planned.subList(0, done + 1);
      boolean isLast = done == planned.size() - 1;
      if (receipt.status() != Receipt.Status.OK || (!isLast && stays(step, deadline))) {
        return receipt;
      }
    }
    return Receipt.ok();
  }

  /** Looks by key, since the links that made a chain of the rows are cut by now. */
  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    try (DatabaseStore store = DatabaseStore.open(door.home(), deadline)) {
      Lineage lineage = new Lineage(store);
      for (Observation was : before.observations()) {
        List<Trace> left = traces(requireNonNull(watched.get(was.ref())), store);
        requireNonNull(watched.get(was.ref())).ids().stream()
            .filter(row -> store.segment(row).isEmpty())
            .flatMap(row -> leftBehind(row).stream())
            .forEach(words -> snapshot.notice(Notice.COPY_REMAINS, words));
        if (!left.isEmpty()) {
          snapshot.add(
              Observation.builder(was.role(), was.row())
                  .incarnation(was.incarnation())
                  .traces(left)
                  .build());
        } else {
          // A Hermes that still has the session open writes its row again.
          lineage
              .containing(was.ref().id())
              .ifPresent(anew -> snapshot.add(lineage.observe(was.role(), anew).build()));
        }
      }
    }
    return snapshot.build();
  }

  private Observation watch(Role role, Conversation conversation, DatabaseStore store) {
    watched.put(store.ref(conversation.id()), conversation);
    return new Lineage(store)
        .observe(role, conversation)
        .traces(traces(conversation, store))
        .activity(store.activity(conversation.newest()))
        .build();
  }

  /** Returns what is there now of the rows that a conversation had, and of their files. */
  private List<Trace> traces(Conversation conversation, DatabaseStore store) {
    List<Trace> traces = new ArrayList<>();
    for (Segment was : conversation.segments()) {
      store
          .segment(was.id())
          .filter(now -> now.incarnation().equals(was.incarnation()))
          .ifPresent(now -> traces.add(now.trace()));
      traces.addAll(files().tracesOf(was.id()));
    }
    return traces;
  }

  private void warn(Snapshot.Builder snapshot, Deletion deletion) {
    int rows = deletion.target().segments().size();
    if (rows > 1) {
      snapshot.warning(
          "Compression spread this conversation over "
              + rows
              + " sessions of Hermes. All of them go.");
    }
    for (Conversation child : deletion.children()) {
      snapshot.warning(
          child.id() + " came from this conversation. It stays, without the link to it.");
    }
    deletion.doomed().stream()
        .flatMap(conversation -> conversation.ids().stream())
        .flatMap(row -> files().snapshotOf(row).stream())
        .forEach(
            file ->
                snapshot.notice(
                    Notice.COPY_REMAINS,
                    "Hermes leaves a copy of the transcript in " + file + "."));
  }

  /** Hermes removes the row first, so a door that was killed can have left the files. */
  private void checkNoFileIsLeft() {
    Optional<String> left = leftBehind(id);
    if (left.isPresent()) {
      throw SessionControlException.of(Reason.NO_DOOR, left.get());
    }
  }

  private Optional<String> leftBehind(String row) {
    String paths = ShellWords.join(files().surelyOf(row).stream().map(Path::toString).toList());
    return paths.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The row of "
                + row
                + " is gone, and Hermes has no command for the files that it left. To finish the"
                + " delete, run:\nrm "
                + paths
                // A sentence follows the line, so that no other text is ever joined to it.
                + "\nAfter that, nothing of the row is left.");
  }

  private boolean stays(String row, Deadline deadline) {
    try (DatabaseStore store = DatabaseStore.open(door.home(), deadline)) {
      return store.segment(row).isPresent();
    }
  }

  private SessionFiles files() {
    return batch.once(SessionFiles.class, lockKey(), () -> new SessionFiles(door.home()));
  }
}
