package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** A harness with any id, whose store a test edits and whose door a test replaces. */
final class FakeHarness implements HarnessAdapter, Harness {
  /** A stored conversation: a row, and a file unless that is null. */
  static final class Stored {
    String id;
    String title = "title";
    String cwd;
    String parent;
    String forkOf;
    String surface;
    long second;
    boolean archived;
    Boolean pinned;
    Trace.Place file = Trace.Place.ACTIVE;
    String incarnation = "first";
    int revision;
    boolean pristine;
    boolean markIsUnread;
    boolean bystander;
    Activity activity = Activity.IDLE;
  }

  /** Stands in for the door. {@code work} does what a sound door would, and returns its receipt. */
  interface Door {
    Receipt open(Supplier<Receipt> work, Deadline deadline);
  }

  final Map<String, Stored> store = new ConcurrentSkipListMap<>();
  final List<SessionDoor> opened = new CopyOnWriteArrayList<>();
  final List<SessionMutation> prepared = new CopyOnWriteArrayList<>();
  final AtomicInteger openAttempts = new AtomicInteger();
  volatile Door door = (work, deadline) -> work.get();
  volatile Predicate<SessionDoor> opens = any -> true;
  volatile Runnable onRead = () -> {};
  volatile Map<SessionVerb, List<SessionDoor>> declared;
  volatile Set<SessionVerb> overlapping = Set.of();
  volatile boolean canStop;
  volatile boolean closed;
  volatile List<Path> storePaths = List.of();
  volatile String version = "1.2.3";
  volatile Runnable onVersion = () -> {};
  volatile Runnable onStop = () -> {};
  volatile Runnable onOpen = () -> {};
  volatile Runnable onLockKey = () -> {};
  volatile Runnable onRan = () -> {};
  private final HarnessId id;

  FakeHarness(HarnessId id) {
    this.id = id;
    this.declared =
        BuiltIn.HARNESSES.contains(id)
            ? Map.of()
            : Map.of(
                SessionVerb.DELETE,
                List.of(SessionDoor.of(SessionDoor.Kind.CLI, SessionDoor.Need.PROGRAM)));
  }

  static SessionControlException failure(Reason reason, Effect effect, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error)
        .as(error.getMessage())
        .returns(reason, SessionControlException::reason)
        .returns(effect, SessionControlException::effect);
    return error;
  }

  static LocalSessionControl.Builder builder(FakeHarness... harnesses) {
    return LocalSessionControl.builder().environment(Map.of()).adapters(harnesses);
  }

  /** A door that does nothing until its time is up or it is interrupted. */
  static Receipt hang(Deadline deadline) {
    try {
      while (true) {
        deadline.pause(Duration.ofMinutes(1), "hanging");
      }
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
  }

  SessionRef ref(String session) {
    return SessionRef.of(id, session);
  }

  SessionRef add(String session) {
    return add(session, stored -> {});
  }

  SessionRef add(String session, Consumer<Stored> setUp) {
    Stored stored = new Stored();
    stored.id = session;
    setUp.accept(stored);
    store.put(session, stored);
    return ref(session);
  }

  @Override
  public HarnessId id() {
    return id;
  }

  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return declared.getOrDefault(verb, List.of());
  }

  @Override
  public List<String> testedVersions() {
    return List.of("1.2.3", "0.9.0");
  }

  @Override
  public Set<SessionVerb> overlappingVerbs() {
    return overlapping;
  }

  @Override
  public Harness open(HarnessContext context) {
    onOpen.run();
    return this;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    if (ref.id().startsWith("-")) {
      throw SessionControlException.of(Reason.BAD_ARGUMENT, "not an id");
    }
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    onRead.run();
    return Optional.ofNullable(store.get(ref.id())).map(this::row);
  }

  @Override
  public SessionPage list(SessionQuery query, SortKey after, Deadline deadline) {
    onRead.run();
    PageCollector page = new PageCollector(id, query, after);
    store.values().forEach(stored -> page.offer(row(stored)));
    return page.toPage();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor chosen,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    prepared.add(mutation);
    return opens.test(chosen)
        ? Optional.of(new FakeAttempt(verb, chosen, mutation))
        : Optional.empty();
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    onRead.run();
    info.version(version);
  }

  @Override
  public void close() {
    closed = true;
  }

  private SessionRow row(Stored stored) {
    return SessionRow.builder(ref(stored.id), Instant.ofEpochSecond(stored.second))
        .title(stored.title)
        .cwd(stored.cwd)
        .archived(stored.archived)
        .pinned(stored.pinned)
        .build();
  }

  private final class FakeAttempt implements Attempt {
    private final SessionVerb verb;
    private final SessionDoor chosen;
    private final SessionMutation mutation;

    FakeAttempt(SessionVerb verb, SessionDoor chosen, SessionMutation mutation) {
      this.verb = verb;
      this.chosen = chosen;
      this.mutation = mutation;
      openAttempts.incrementAndGet();
    }

    @Override
    public List<Path> storePaths() {
      return storePaths;
    }

    @Override
    public Optional<String> version(Deadline deadline) {
      onVersion.run();
      deadline.check("asking for the version");
      return Optional.of(version);
    }

    @Override
    public String lockKey() {
      onLockKey.run();
      return mutation.homes().toString();
    }

    @Override
    public String ran() {
      onRan.run();
      return chosen + " " + verb.wireName();
    }

    @Override
    public Snapshot before(Deadline deadline) {
      onRead.run();
      Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
      String target = mutation.session().orElse("");
      for (Stored stored : store.values()) {
        // Like some real harnesses, this one would take a prefix for the id.
        if (mutation.surface().isPresent()
            ? mutation.surface().get().equals(stored.surface)
            : stored.id.equals(target) || stored.id.equals(target + "-and-more")) {
          snapshot.add(observe(Role.TARGET, stored));
        } else if (target.equals(stored.parent) && verb != SessionVerb.RENAME) {
          snapshot.add(observe(Role.TAKEN_ALONG, stored));
        } else if (stored.bystander) {
          snapshot.add(observe(Role.BYSTANDER, stored));
        } else if (target.equals(stored.forkOf) && verb == SessionVerb.DELETE) {
          snapshot.blocker(ref(stored.id));
        }
      }
      return snapshot.build();
    }

    @Override
    public boolean stop(Snapshot before, Deadline deadline) {
      onStop.run();
      store.values().stream()
          .filter(stored -> canStop)
          .forEach(stored -> stored.activity = Activity.IDLE);
      return canStop;
    }

    @Override
    public Receipt act(Snapshot before, Deadline deadline) {
      opened.add(chosen);
      return door.open(() -> work(before), deadline);
    }

    @Override
    public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
      onRead.run();
      deadline.check("reading back");
      Snapshot.Builder snapshot =
          Snapshot.builder(
              chosen.kind() == SessionDoor.Kind.LIVE ? Proof.Source.HARNESS : Proof.Source.STORE);
      before
          .observations()
          .forEach(
              was ->
                  Optional.ofNullable(store.get(was.ref().id()))
                      .ifPresent(now -> snapshot.add(observe(was.role(), now))));
      receipt
          .created()
          .map(created -> store.get(created.id()))
          .ifPresent(now -> snapshot.add(observe(Role.TARGET, now)));
      return snapshot.build();
    }

    @Override
    public void close() {
      openAttempts.decrementAndGet();
    }

    private Receipt work(Snapshot before) {
      if (before.target().isEmpty()) {
        return Receipt.ok(
            add("created", stored -> stored.cwd = mutation.cwd().map(Path::toString).orElse(null)));
      }
      before.observations().stream()
          .filter(seen -> seen.role() != Role.BYSTANDER)
          .forEach(seen -> change(store.get(seen.ref().id())));
      return Receipt.ok();
    }

    private void change(Stored stored) {
      switch (verb) {
        case ARCHIVE, UNARCHIVE -> {
          stored.archived = verb == SessionVerb.ARCHIVE;
          stored.file = Trace.Place.of(stored.archived);
        }
        case DELETE -> store.remove(stored.id);
        case RENAME -> stored.title = mutation.title().orElseThrow();
        case NEW, RESET -> stored.revision++;
        case FORK, RESTORE ->
            throw new AssertionError("An adapter is asked only about the verbs that it knows.");
      }
    }

    private Observation observe(Role role, Stored stored) {
      Stream<Trace> file =
          Stream.ofNullable(stored.file)
              .map(place -> Trace.flag("file", place == Trace.Place.ARCHIVED));
      return Observation.builder(role, row(stored))
          .traces(Stream.concat(Stream.of(Trace.flag("row", stored.archived)), file).toList())
          .incarnation(stored.incarnation)
          .storedTitle(stored.title)
          .resetMark(
              stored.markIsUnread
                  ? ResetMarks.unread("no answer came.")
                  : "revision " + stored.revision)
          .pristine(stored.pristine)
          .activity(stored.activity)
          .build();
    }
  }
}
