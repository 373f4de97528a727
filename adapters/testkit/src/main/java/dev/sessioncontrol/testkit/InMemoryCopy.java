package dev.sessioncontrol.testkit;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The door of an {@link InMemoryHarness} for a fork or a restore. Half of its work is a row without
 * its transcript.
 *
 * @param rows the conversations to add
 */
record InMemoryCopy(
    InMemoryStore store,
    SessionVerb verb,
    List<SessionRow> rows,
    Function<SessionRef, Stream<SessionEntry>> entries)
    implements Attempt {
  static InMemoryCopy ofFork(InMemoryStore store, ForkSource source, SessionMutation mutation) {
    SessionRow fork =
        store
            .newRow()
            .title(mutation.title().or(source.row()::title).orElse(null))
            .cwd(mutation.cwd().map(Path::toString).or(source.row()::cwd).orElse(null))
            .build();
    // The tokens stay with the source, which spent them.
    return new InMemoryCopy(
        store,
        SessionVerb.FORK,
        List.of(fork),
        ref -> source.messages().map(message -> message.toBuilder().tokens(null).build()));
  }

  static InMemoryCopy ofRestore(InMemoryStore store, BackupContents backup) {
    return new InMemoryCopy(store, SessionVerb.RESTORE, backup.rows(), backup::entries);
  }

  @Override
  public String lockKey() {
    return "memory";
  }

  @Override
  public String ran() {
    return "in-memory " + verb.wireName();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    store.checkReadable();
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    for (SessionRow row : rows) {
      store
          .get(row.ref())
          .ifPresent(
              stored -> {
                Observation.Builder seen =
                    Observation.builder(Observation.Role.TARGET, stored.row());
                snapshot.add(
                    (stored.transcript() == null ? seen.lacks("its transcript") : seen).build());
              });
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return InMemoryAttempt.open(store.fault, this::add, deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    return before(deadline);
  }

  private Receipt add(boolean whole) {
    for (SessionRow row : rows) {
      if (store.get(row.ref()).filter(stored -> stored.transcript() != null).isEmpty()) {
        store.remove(row.ref());
        if (whole) {
          try (Stream<SessionEntry> all = entries.apply(row.ref())) {
            all.forEachOrdered(entry -> store.addEntry(row.ref(), entry));
          }
          store.put(row);
        } else {
          store.put(new InMemoryStore.Conversation(row, null, 0, 0));
        }
      }
    }
    return Receipt.ok(rows.get(0).ref());
  }
}
