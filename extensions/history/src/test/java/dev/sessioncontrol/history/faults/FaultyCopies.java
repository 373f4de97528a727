package dev.sessioncontrol.history.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A harness whose door and store go wrong in a trash, a restore or a fork. Its adapter is honest.
 */
final class FaultyCopies implements HarnessAdapter, Harness {
  /** What the door does to the store. */
  enum Work {
    ALL,
    NOTHING,
    ONLY_THE_PARENT,
    ONLY_THE_CHILD,
    STOPS_SHORT,
    GARBLES,
    HARMS_THE_SOURCE
  }

  /** What the door says, whatever it did. */
  enum Answer {
    OK,
    REFUSES,
    UNREACHABLE,
    HANGS,
    DIES,
    IS_INTERRUPTED
  }

  /** When the store cannot be read. */
  enum Outage {
    NEVER,
    BEFORE,
    WHILE_COPYING,
    AFTER
  }

  record Script(Work work, Answer answer, Outage outage) {
    static final Script SOUND = new Script(Work.ALL, Answer.OK, Outage.NEVER);
  }

  static final HarnessId ID = HarnessId.of("faulty");
  static final String CHILD = "-child";
  static final String FORK = "fork";

  /** The messages of each conversation, by its id. */
  final Map<String, List<String>> store = new TreeMap<>();

  /** The conversations that an import has begun and not ended. */
  final Set<String> importing = new HashSet<>();

  private Script script = Script.SOUND;
  int timesSent;

  void follow(Script next) {
    script = next;
    timesSent = 0;
  }

  @Override
  public HarnessId id() {
    return ID;
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  /** The second is there to be caught if a request is ever sent again. */
  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return List.of(SessionDoor.of(SessionDoor.Kind.RPC), SessionDoor.of(SessionDoor.Kind.CLI));
  }

  @Override
  public Harness open(HarnessContext context) {
    return this;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return Optional.of(ref.id()).filter(store::containsKey).map(FaultyCopies::row);
  }

  @Override
  public SessionPage list(SessionQuery query, SortKey after, Deadline deadline) {
    throw new AssertionError("A mutation needs no listing.");
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    failIf(script.outage() == Outage.WHILE_COPYING);
    List<String> said = store.get(row.ref().id());
    for (int count = said.size(); count > 0; count--) {
      SessionEntry.Kind kind =
          count % 2 == 1 ? SessionEntry.Kind.USER : SessionEntry.Kind.ASSISTANT;
      assertThat(
              page.offer(
                  List.of(SessionEntry.builder(kind, said.get(count - 1)).build()),
                  Integer.toString(count)))
          .isTrue();
    }
  }

  @Override
  public void parts(SessionRow row, PartCollector parts, Deadline deadline) {
    String text = String.join("\n", store.get(row.ref().id()));
    parts.content("messages", text, out -> out.write(text.getBytes(UTF_8)));
    parts.child(SessionRef.of(ID, row.ref().id() + CHILD));
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    String target = mutation.session().orElseThrow();
    return Optional.of(
        new FaultyAttempt(
            List.of(target, target + CHILD),
            null,
            id -> {
              if (script.work() == Work.STOPS_SHORT) {
                store.computeIfPresent(id, (same, said) -> said.subList(0, 1));
              } else {
                store.remove(id);
              }
            }));
  }

  @Override
  public Optional<Attempt> prepareRestore(
      BackupContents backup,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.of(
        new FaultyAttempt(
            backup.rows().stream().map(row -> row.ref().id()).toList(),
            null,
            id -> {
              if (!store.containsKey(id) || importing.contains(id)) {
                try (InputStream in =
                    backup.part(SessionRef.of(ID, id), "messages").orElseThrow().open()) {
                  write(id, new String(in.readAllBytes(), UTF_8).lines().toList());
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              }
            }));
  }

  @Override
  public Optional<Attempt> prepareFork(
      ForkSource source,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    String from = source.row().ref().id();
    return Optional.of(
        new FaultyAttempt(
            List.of(FORK),
            SessionRef.of(ID, FORK),
            id -> {
              write(id, store.get(from).subList(0, source.messagesKept()));
              importing.remove(id);
              if (script.work() == Work.HARMS_THE_SOURCE) {
                store.put(from, store.get(from).subList(0, 1));
              }
            }));
  }

  private void write(String id, List<String> said) {
    importing.remove(id);
    switch (script.work()) {
      case STOPS_SHORT -> {
        store.put(id, said.subList(0, said.size() - 1));
        importing.add(id);
      }
      case GARBLES -> store.put(id, said.stream().map(text -> text + "?").toList());
      default -> store.put(id, said);
    }
  }

  private static SessionRow row(String id) {
    return SessionRow.builder(SessionRef.of(ID, id), Instant.EPOCH).build();
  }

  private static void failIf(boolean isLocked) {
    if (isLocked) {
      throw SessionControlException.of(Reason.STORE_UNREADABLE, "The database is locked.");
    }
  }

  private final class FaultyAttempt implements Attempt {
    private final List<String> ids;
    private final SessionRef created;
    private final Consumer<String> change;

    FaultyAttempt(List<String> ids, SessionRef created, Consumer<String> change) {
      this.ids = ids;
      this.created = created;
      this.change = change;
    }

    @Override
    public String lockKey() {
      return "store";
    }

    @Override
    public String ran() {
      return script.toString();
    }

    @Override
    public Snapshot before(Deadline deadline) {
      failIf(script.outage() == Outage.BEFORE);
      return read();
    }

    @Override
    public Receipt act(Snapshot before, Deadline deadline) {
      if (script.answer() == Answer.UNREACHABLE) {
        return Receipt.notSent(Reason.UNREACHABLE, "Nobody listens.");
      }
      timesSent++;
      ids.stream()
          .filter(
              id ->
                  script.work() != Work.NOTHING
                      && script.work()
                          != (id.endsWith(CHILD) ? Work.ONLY_THE_PARENT : Work.ONLY_THE_CHILD))
          .forEach(change);
      return switch (script.answer()) {
        case OK -> Receipt.ok(created);
        case REFUSES, UNREACHABLE -> Receipt.refused(Reason.DOOR_FAILED, "No.");
        case DIES -> throw new IllegalStateException("died");
        case HANGS -> Receipt.lost(Reason.TIMED_OUT, "No answer.");
        case IS_INTERRUPTED -> {
          Thread.currentThread().interrupt();
          yield Receipt.lost(Reason.CANCELLED, "Interrupted.");
        }
      };
    }

    @Override
    public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
      failIf(script.outage() == Outage.AFTER);
      return read();
    }

    private Snapshot read() {
      Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
      for (String id : ids.stream().filter(store::containsKey).toList()) {
        Observation.Builder seen =
            Observation.builder(
                    id.endsWith(CHILD) ? Observation.Role.TAKEN_ALONG : Observation.Role.TARGET,
                    row(id))
                .traces(
                    Stream.concat(Stream.of("row"), store.get(id).stream())
                        .map(part -> Trace.flag(part, false))
                        .toList());
        snapshot.add((importing.contains(id) ? seen.lacks("some messages") : seen).build());
      }
      return snapshot.build();
    }
  }
}
