package dev.sessioncontrol.core.faults;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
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
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A harness whose door and store go wrong as each call's script says. Its adapter is honest. */
final class FaultyHarness implements HarnessAdapter, Harness {
  private final HarnessId id;
  private final boolean overlaps;
  private final Map<String, Call> calls;

  /** The calls that have looked at the store, and have not yet returned from the pipeline. */
  private final Set<Call> looking = ConcurrentHashMap.newKeySet();

  /** The calls that have opened their door, and have not yet begun to read back. */
  private final Set<Call> atTheDoor = ConcurrentHashMap.newKeySet();

  private final Map<String, Conversation> store = new ConcurrentSkipListMap<>();
  private final Queue<Runnable> lateWork = new ConcurrentLinkedQueue<>();
  private final AtomicLong incarnations = new AtomicLong();

  FaultyHarness(HarnessId id, boolean overlaps, Map<String, Call> calls) {
    this.overlaps = overlaps;
    this.id = id;
    this.calls = calls;
  }

  @Override
  public HarnessId id() {
    return id;
  }

  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    // The second is there to be caught if a request is ever sent again.
    return List.of(SessionDoor.of(SessionDoor.Kind.RPC), SessionDoor.of(SessionDoor.Kind.CLI));
  }

  @Override
  public Set<SessionVerb> overlappingVerbs() {
    return overlaps ? Verbs.FIRST : Set.of();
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
    throw new AssertionError("A mutation reads through its attempt.");
  }

  @Override
  public SessionPage list(SessionQuery query, SortKey after, Deadline deadline) {
    throw new AssertionError("A mutation reads through its attempt.");
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.of(new FaultyAttempt(calls.get(mutation.title().orElseThrow())));
  }

  /** Between two calls, late requests land and the user starts conversations under old ids. */
  private void moveOn(Random random) {
    for (Runnable late = lateWork.poll(); late != null; late = lateWork.poll()) {
      late.run();
    }
    store.keySet().removeIf(key -> key.startsWith("new "));
    for (int family = 0; family < Call.FAMILIES; family++) {
      if (random.nextInt(4) == 0) {
        for (String member : List.of("", "/a", "/b")) {
          boolean busy = random.nextInt(12) == 0;
          store.put(family + member, Conversation.fresh(incarnations.incrementAndGet(), "", busy));
        }
      }
    }
  }

  private final class FaultyAttempt implements Attempt {
    private final Call call;
    private final Random random;

    FaultyAttempt(Call call) {
      this.call = call;
      this.random = new Random(call.luck);
    }

    @Override
    public String lockKey() {
      return "store";
    }

    @Override
    public String ran() {
      return call.name;
    }

    @Override
    public Snapshot before(Deadline deadline) {
      looking.add(call);
      if (!overlaps || looking.size() == 1) {
        moveOn(random);
      }
      call.atFirst = Map.copyOf(store);
      return read(call.atFirst, Call.Store.LOCKED_BEFORE, Call.Store.CORRUPT_BEFORE);
    }

    @Override
    public Receipt act(Snapshot before, Deadline deadline) {
      if (call.answer == Call.Answer.UNREACHABLE) {
        return Receipt.notSent(Reason.UNREACHABLE, "Nobody listens.");
      }
      call.timesSent++;
      atTheDoor.add(call);
      // Lets another thread in, should the pipeline fail to keep it out.
      LockSupport.parkNanos(50_000);
      call.beside.addAll(atTheDoor);
      call.beside.remove(call);
      work();
      store.forEach((key, now) -> noteIfWritten(key));
      call.atFirst.keySet().forEach(this::noteIfWritten);
      call.atLast = Map.copyOf(store);
      return switch (call.answer) {
        case OK -> Receipt.ok(call.verb == SessionVerb.NEW ? SessionRef.of(id, call.target) : null);
        case REFUSES, UNREACHABLE -> Receipt.refused(Reason.DOOR_FAILED, "No.");
        case DIES -> throw new IllegalStateException("died");
        case MISSES_A_CLASS -> throw new NoClassDefFoundError("kotlin/Unit");
        case HANGS -> hang(deadline);
        case IS_INTERRUPTED -> {
          call.caller.interrupt();
          yield hang(deadline);
        }
      };
    }

    @Override
    public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
      atTheDoor.remove(call);
      deadline.check("reading back");
      return read(Map.copyOf(store), Call.Store.LOCKED_AFTER, Call.Store.CORRUPT_AFTER);
    }

    @Override
    public void close() {
      looking.remove(call);
    }

    /** Where calls overlap, what this one does not look at may be another's to write. */
    private void noteIfWritten(String key) {
      if ((!overlaps || call.watches(key))
          && !Objects.equals(store.get(key), call.atFirst.get(key))) {
        call.written.add(key);
      }
    }

    private void work() {
      switch (call.work) {
        case NOTHING -> {}
        case ALL -> write(call::concerns, () -> true);
        case HALF -> write(call::concerns, random::nextBoolean);
        case THE_NEIGHBOUR_INSTEAD -> write(call.neighbour::equals, () -> true);
        case THE_NEIGHBOUR_TOO -> write(call::watches, () -> true);
        case ALL_AFTER_THE_CALL_HAS_RETURNED -> {
          call.landsLater = true;
          lateWork.add(() -> write(call::concerns, () -> true));
        }
      }
    }

    private void write(Predicate<String> keys, BooleanSupplier succeeds) {
      if (call.verb == SessionVerb.NEW) {
        store.put(
            call.target, Conversation.fresh(incarnations.incrementAndGet(), call.name, false));
        return;
      }
      for (String key : store.keySet().stream().filter(keys).toList()) {
        for (boolean toRow : List.of(false, true)) {
          if (succeeds.getAsBoolean()) {
            store.computeIfPresent(key, (same, was) -> was.written(call.verb, call.name, toRow));
          }
        }
      }
    }

    private Receipt hang(Deadline deadline) {
      try {
        while (true) {
          deadline.pause(Duration.ofMinutes(1), "waiting for the door");
        }
      } catch (SessionControlException e) {
        return Receipt.lost(e);
      }
    }

    private Snapshot read(Map<String, Conversation> now, Call.Store locked, Call.Store corrupt) {
      call.atLast = now;
      if (call.store == locked) {
        throw SessionControlException.of(Reason.STORE_UNREADABLE, "The database is locked.");
      }
      if (call.store == corrupt) {
        throw new IndexOutOfBoundsException("a parser fell over");
      }
      Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
      call.atLast.forEach(
          (key, conversation) -> {
            if (call.watches(key)) {
              snapshot.add(observe(key, conversation));
            }
          });
      return snapshot.build();
    }

    private Observation observe(String key, Conversation stored) {
      Role role =
          key.equals(call.target)
              ? Role.TARGET
              : call.concerns(key) ? Role.TAKEN_ALONG : Role.BYSTANDER;
      SessionRow row =
          SessionRow.builder(SessionRef.of(id, key), Instant.EPOCH)
              .title(stored.title())
              .parent(
                  key.contains("/") ? SessionRef.of(id, key.substring(0, key.indexOf('/'))) : null)
              .build();
      return Observation.builder(role, row)
          .traces(
              Stream.concat(
                      Stream.ofNullable(stored.rowArchived()).map(is -> Trace.flag("row", is)),
                      Stream.ofNullable(stored.fileArchived()).map(is -> Trace.flag("file", is)))
                  .toList())
          .incarnation(Long.toString(stored.incarnation()))
          .resetMark("revision " + stored.revision())
          .activity(stored.busy() ? Activity.BUSY : Activity.IDLE)
          .build();
    }
  }
}
