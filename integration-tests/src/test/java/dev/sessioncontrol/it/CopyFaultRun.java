package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Trashes, restores and forks a conversation in a real store, each under a fault. Each result must
 * be true of the store itself, and a repeat must bring back every message.
 */
final class CopyFaultRun implements AutoCloseable {
  private static final List<SessionVerb> VERBS =
      List.of(SessionVerb.DELETE, SessionVerb.RESTORE, SessionVerb.FORK);

  /** The faults that need no second writer come in turn, each to another verb in the next pass. */
  private static final List<Fault> FAULTS =
      List.of(
          Fault.TIMEOUT,
          Fault.INTERRUPT,
          Fault.CLOSE,
          Fault.KILL_DOOR,
          Fault.CTRL_C,
          Fault.KILL_CALLER,
          Fault.LOCK);

  /** How often each kind of result came. */
  final Map<String, Integer> tally = new TreeMap<>();

  private final FaultStore store;
  private final Random random;
  private final Map<SessionVerb, Duration> usual = new EnumMap<>(SessionVerb.class);
  private SessionControl control;
  private int made;

  CopyFaultRun(FaultStore store, long seed) {
    this.store = store;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.control = store.lab().control().build();
  }

  /** The first round has no fault, and learns the usual times. */
  void run(int mutations) throws Exception {
    SessionRef neighbour = store.create("neighbour", false).get(0);
    String untouched = store.fingerprint(neighbour);
    while (made < mutations) {
      round(store.create("made as number " + made, random.nextBoolean()));
      assertThat(store.fingerprint(neighbour)).as("the neighbour").isEqualTo(untouched);
    }
  }

  @Override
  public void close() {
    control.close();
  }

  private void round(List<SessionRef> family) throws Exception {
    SessionRef target = family.get(0);
    List<List<TranscriptMessage>> said = said(family);
    Optional<String> title = control.find(target).orElseThrow().title();

    finish(
        SessionVerb.DELETE,
        SessionMutation.builder(target).keepBackup(true).build(),
        family,
        Stored.ABSENT);
    finish(SessionVerb.RESTORE, SessionMutation.of(target), family, Stored.ACTIVE);
    assertThat(said(family)).as("what was said, after %d", made).isEqualTo(said);
    assertThat(control.find(target).orElseThrow().title()).isEqualTo(title);

    Set<SessionRef> before = listed();
    FaultyCall.Told told = call(SessionVerb.FORK, SessionMutation.of(target));
    Set<SessionRef> forks = listed();
    forks.removeAll(before);
    assertThat(said(family)).as("the source; %s", told).isEqualTo(said);
    if (told.isSuccess()) {
      assertThat(forks).as("%s", told).hasSize(1);
      assertThat(said(List.copyOf(forks)).get(0))
          .extracting(TranscriptMessage::text)
          .isEqualTo(said.get(0).stream().map(TranscriptMessage::text).toList());
    } else {
      assertThat(forks).as("%s", told).hasSizeLessThan(told.effect() == Effect.NONE ? 1 : 2);
    }
  }

  private void finish(
      SessionVerb verb, SessionMutation mutation, List<SessionRef> family, Stored wanted)
      throws Exception {
    List<Stored> before = stored(family);
    FaultyCall.Told told = call(verb, mutation);
    if (!told.isSuccess()) {
      if (told.effect() == Effect.NONE) {
        assertThat(stored(family)).as("after %s was told %s", verb, told).isEqualTo(before);
      }
      // A delete of what is gone is refused, and a child that outlived it is a conversation of its
      // own.
      for (SessionRef ref : verb == SessionVerb.DELETE ? family : family.subList(0, 1)) {
        if (verb == SessionVerb.RESTORE || store.stored(ref) != Stored.ABSENT) {
          control.mutate(verb, mutation.toBuilder().session(ref.id()).build());
        }
      }
    }
    assertThat(stored(family)).as("after %s was told %s", verb, told).containsOnly(wanted);
  }

  private FaultyCall.Told call(SessionVerb verb, SessionMutation mutation) throws Exception {
    Fault fault = made < VERBS.size() ? Fault.NONE : FAULTS.get(made % FAULTS.size());
    made++;
    long start = System.nanoTime();
    FaultyCall.Told told =
        new FaultyCall(
                store,
                control,
                verb,
                List.of(mutation),
                usual.getOrDefault(verb, Duration.ZERO),
                random)
            .make(fault, () -> null)
            .get(0);
    usual.putIfAbsent(verb, Duration.ofNanos(System.nanoTime() - start));
    assertThat(told.isSuccess() || fault != Fault.NONE)
        .as("%s with no fault: %s", verb, told)
        .isTrue();
    if (fault == Fault.CLOSE || !told.isSuccess()) {
      // A door that was left to finish is waited for, as its message says.
      control.close();
      Lab.await("the doors to end", () -> FaultyCall.doors().isEmpty());
      control = store.lab().control().build();
    }
    tally.merge(told.isSuccess() ? "success" : told.effect().name(), 1, Integer::sum);
    return told;
  }

  private List<Stored> stored(List<SessionRef> family) throws Exception {
    List<Stored> states = new ArrayList<>();
    for (SessionRef ref : family) {
      states.add(store.stored(ref));
    }
    return states;
  }

  private List<List<TranscriptMessage>> said(List<SessionRef> family) {
    return family.stream().map(ref -> control.transcript(ref, null, 50).messages()).toList();
  }

  private Set<SessionRef> listed() {
    return control.stream(SessionQuery.builder().harnesses(store.harness()).build())
        .map(SessionRow::ref)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
