package dev.sessioncontrol.hermes.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.hermes.internal.Deletion.Delegations;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes every row of a conversation by the CLI, and looks for each row and file afterwards. */
final class DeleteAttempt extends AbstractAttempt<HermesHome> {
  private final HermesCli cli;
  private final Map<SessionRef, Conversation> watched = new HashMap<>();
  private Door door;

  DeleteAttempt(Change<HermesHome> change, HermesCli cli) {
    super(change);
    this.cli = cli;
    this.door = cli.delete(change.id());
  }

  @Override
  protected Door door() {
    return door;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Conversation target = store.target(change.id()).orElse(null);
      if (target == null) {
        checkNoFileIsLeft();
        return;
      }
      Delegations delegations =
          change.batch().once(Delegations.class, lockKey(), () -> Delegations.of(store));
      Deletion deletion = Deletion.of(target, store, delegations);
      door = new RowByRowDoor(cli, deletion.steps());
      snapshot.add(watch(Role.TARGET, target, store));
      deletion
          .subagents()
          .forEach(subagent -> snapshot.add(watch(Role.TAKEN_ALONG, subagent, store)));
      Stream.concat(deletion.children().stream(), deletion.lookalikes().stream())
          .forEach(other -> snapshot.add(watch(Role.BYSTANDER, other, store)));
      warn(snapshot, deletion);
      Copies.name(change, target, snapshot);
    }
  }

  /** Looks by key, since the links that made a chain of the rows are cut by now. */
  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      for (Observation was : before.observations()) {
        Conversation conversation = requireNonNull(watched.get(was.ref()));
        List<Trace> left = traces(conversation, store);
        conversation.ids().stream()
            .filter(row -> store.segment(row).isEmpty())
            .flatMap(row -> leftBehind(row).stream())
            .forEach(words -> snapshot.notice(Notice.COPY_REMAINS, words));
        if (!left.isEmpty()) {
          snapshot.add(
              observation(was.role(), was.row())
                  .incarnation(was.incarnation())
                  .traces(left)
                  .build());
        } else {
          // A Hermes that still has the session open writes its row again.
          store
              .containing(was.ref().id())
              .ifPresent(anew -> snapshot.add(store.observe(was.role(), anew).build()));
        }
      }
    }
  }

  private Observation watch(Role role, Conversation conversation, DatabaseStore store) {
    watched.put(store.ref(conversation.id()), conversation);
    return store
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
    int rows = deletion.doomed().get(0).segments().size();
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
    Optional<String> left = leftBehind(change.id());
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

  private SessionFiles files() {
    return change.batch().once(SessionFiles.class, lockKey(), () -> new SessionFiles(home));
  }
}
