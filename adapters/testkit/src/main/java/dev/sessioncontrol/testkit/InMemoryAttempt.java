package dev.sessioncontrol.testkit;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.testkit.InMemoryStore.Conversation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The door of an {@link InMemoryHarness}. */
record InMemoryAttempt(InMemoryStore store, SessionVerb verb, SessionMutation mutation)
    implements Attempt {

  @Override
  public String lockKey() {
    return "memory";
  }

  @Override
  public String ran() {
    return "in-memory " + verb.wireName() + mutation.session().map(id -> " " + id).orElse("");
  }

  @Override
  public Snapshot before(Deadline deadline) {
    store.checkReadable();
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    Set<SessionRef> family = new LinkedHashSet<>();
    mutation.ref().ifPresent(target -> collect(target, family));
    for (SessionRef ref : family) {
      observe(mutation.ref().equals(Optional.of(ref)) ? Role.TARGET : Role.TAKEN_ALONG, ref)
          .ifPresent(snapshot::add);
      store
          .forksOf(ref)
          .filter(fork -> verb == SessionVerb.DELETE && !family.contains(fork))
          .forEach(snapshot::blocker);
    }
    return snapshot.build();
  }

  @Override
  public boolean stop(Snapshot before, Deadline deadline) {
    before.observations().forEach(seen -> store.activities.remove(seen.ref()));
    return true;
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return open(store.fault, whole -> work(before, whole), deadline);
  }

  /** Does all of a door's work, or the half of it, as the scripted fault has it. */
  static Receipt open(
      @Nullable DoorFault fault, Function<Boolean, Receipt> work, Deadline deadline) {
    if (fault == null) {
      return work.apply(true);
    }
    return switch (fault) {
      case CLAIMS_SUCCESS -> Receipt.ok();
      case FAILS_HALFWAY -> {
        Receipt unused = work.apply(false);
        yield Receipt.refused(Reason.DOOR_FAILED, "The door was scripted to fail halfway.");
      }
      case HANGS, FLOODS -> hang(deadline);
      case LOSES_REPLY -> {
        Receipt unused = work.apply(true);
        yield hang(deadline);
      }
    };
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    store.checkReadable();
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    before.observations().forEach(was -> observe(was.role(), was.ref()).ifPresent(snapshot::add));
    receipt.created().flatMap(ref -> observe(Role.TARGET, ref)).ifPresent(snapshot::add);
    return snapshot.build();
  }

  private void collect(SessionRef ref, Set<SessionRef> family) {
    boolean cascades =
        verb == SessionVerb.ARCHIVE || verb == SessionVerb.UNARCHIVE || verb == SessionVerb.DELETE;
    if (family.add(ref) && cascades) {
      store.childrenOf(ref).forEach(child -> collect(child, family));
    }
  }

  private Optional<Observation> observe(Role role, SessionRef ref) {
    return store
        .get(ref)
        .map(
            stored -> {
              List<Trace> traces =
                  new ArrayList<>(List.of(Trace.flag("row", stored.row().archived())));
              if (stored.transcript() != null) {
                traces.add(Trace.flag("transcript", stored.transcript() == Trace.Place.ARCHIVED));
              }
              return Observation.builder(role, stored.row())
                  .traces(traces)
                  .incarnation(Long.toString(stored.incarnation()))
                  .resetMark("revision " + stored.revision())
                  .useMark(Integer.toString(store.messageCount(ref)))
                  .activity(store.activities.getOrDefault(ref, Activity.IDLE))
                  .build();
            });
  }

  /** Half of the work is the transcript's part, without the row's. */
  private Receipt work(Snapshot before, boolean whole) {
    if (before.target().isEmpty() && whole) {
      SessionRow row =
          store
              .newRow()
              .title(mutation.title().orElse(null))
              .cwd(mutation.cwd().map(Path::toString).orElse(null))
              .build();
      store.put(row);
      return Receipt.ok(row.ref());
    }
    for (Observation seen : before.observations()) {
      store.get(seen.ref()).ifPresent(stored -> change(stored, whole));
    }
    return Receipt.ok();
  }

  private void change(Conversation stored, boolean whole) {
    SessionRow.Builder row = stored.row().toBuilder();
    Trace.Place transcript = stored.transcript();
    int revision = stored.revision();
    switch (verb) {
      case ARCHIVE, UNARCHIVE -> {
        row.archived(verb == SessionVerb.ARCHIVE);
        transcript = Trace.Place.of(verb == SessionVerb.ARCHIVE);
      }
      case DELETE -> transcript = null;
      case RENAME -> row.title(mutation.title().orElseThrow());
      case NEW, RESET -> revision += whole ? 1 : 0;
      case FORK, RESTORE -> throw new IllegalStateException(verb + " is not prepared here.");
    }
    if (whole && verb == SessionVerb.DELETE) {
      store.remove(stored.row().ref());
    } else {
      store.put(
          new Conversation(
              whole ? row.build() : stored.row(), transcript, stored.incarnation(), revision));
    }
  }

  private static Receipt hang(Deadline deadline) {
    try {
      while (true) {
        deadline.pause(deadline.remaining(), "waiting for a door that was scripted to hang");
      }
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }
}
