package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.it.FaultyCall.Told;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Makes seeded changes to a real store under faults. After each, it checks against the store itself
 * that the result was true, that no neighbour changed, and that a repeat or the advice in its
 * message finishes the job with nothing lost.
 */
final class FaultRun implements AutoCloseable {
  private static final int FAMILIES = 6;
  private static final List<SessionVerb> VERBS =
      List.of(
          SessionVerb.ARCHIVE,
          SessionVerb.ARCHIVE,
          SessionVerb.UNARCHIVE,
          SessionVerb.UNARCHIVE,
          SessionVerb.DELETE,
          SessionVerb.RENAME);
  private static final Pattern ADVICE = Pattern.compile("(?m)^ *((?:mkdir|mv) .*)$");

  /** A conversation as it was before a round. */
  private record Was(Stored stored, String fingerprint, List<TranscriptMessage> said) {}

  /** How often each kind of result came, and how often a repeat or advice was needed. */
  final Map<String, Integer> tally = new TreeMap<>();

  private final FaultStore store;
  private final Supplier<SessionControl> controls;
  private final Random random;

  /** Each is a conversation, followed by its child if it has one. */
  private final List<List<SessionRef>> families = new ArrayList<>();

  private final List<Fault> faultsLeft = new ArrayList<>();
  private SessionControl control;
  private Duration usual = Duration.ZERO;
  private int rounds;

  FaultRun(FaultStore store, Supplier<SessionControl> controls, long seed) {
    this.store = store;
    this.controls = controls;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.control = controls.get();
  }

  void run(int mutations) throws Exception {
    for (int made = 0; made < mutations; rounds++) {
      fill();
      made += round(nextFault());
    }
  }

  void fill() throws Exception {
    while (families.size() < FAMILIES) {
      families.add(
          store.create("made in round " + rounds + "." + families.size(), random.nextInt(3) == 0));
    }
  }

  @Override
  public void close() {
    control.close();
  }

  /** Every fault has its turn before any has another, and the first round learns the usual time. */
  private Fault nextFault() {
    if (faultsLeft.isEmpty()) {
      faultsLeft.addAll(List.of(Fault.values()));
      Collections.shuffle(faultsLeft.subList(1, faultsLeft.size()), random);
    }
    return faultsLeft.remove(0);
  }

  private int round(Fault fault) throws Exception {
    Map<SessionRef, Was> before = new HashMap<>();
    for (SessionRef ref : families.stream().flatMap(List::stream).toList()) {
      before.put(
          ref,
          new Was(
              store.stored(ref),
              store.fingerprint(ref),
              control.transcript(ref, null, 50).messages()));
    }
    Collections.shuffle(families, random);
    SessionVerb verb;
    List<List<SessionRef>> targets;
    do {
      verb = VERBS.get(random.nextInt(VERBS.size()));
      targets = choose(verb, fault, before);
    } while (targets.isEmpty());
    String title = verb == SessionVerb.RENAME ? "renamed in round " + rounds : null;
    List<SessionMutation> mutations =
        targets.stream()
            .map(family -> SessionMutation.builder(family.get(0)).title(title).build())
            .toList();
    List<SessionRef> neighbours =
        new ArrayList<>(
            families.stream()
                .filter(Predicate.not(targets::contains))
                .flatMap(List::stream)
                .toList());
    SessionRef used =
        switch (fault) {
          case USED_SINCE_PLAN -> targets.get(0).get(0);
          case NEIGHBOUR_IS_USED ->
              neighbours.stream().filter(ref -> isActiveRoot(ref, before)).findFirst().orElse(null);
          default -> null;
        };
    neighbours.remove(used);

    List<Told> told = call(fault, verb, mutations, used);

    String round =
        "%s, round %d: %s of %d under %s was told %s"
            .formatted(store.harness(), rounds, verb, targets.size(), fault, told);
    if (used != null) {
      assertThat(control.transcript(used).messages())
          .as("the other program's turn; %s", round)
          .extracting(TranscriptMessage::text)
          .contains(prompt());
    }
    for (int i = 0; i < targets.size(); i++) {
      boolean wasUsed = targets.get(i).get(0).equals(used);
      if (wasUsed) {
        assertThat(told.get(i).reason()).as(round).isEqualTo(Reason.STALE);
      } else if (fault != Fault.RIVAL || told.get(i).isSuccess()) {
        assertTruthful(verb, mutations.get(i), targets.get(i), told.get(i), before, round);
      }
      count(told.get(i).isSuccess() ? "success" : told.get(i).effect().name());
      finish(verb, mutations.get(i), targets.get(i), told.get(i).isSuccess(), round);
      assertWhole(verb, targets.get(i), wasUsed ? Map.of() : before, round);
    }
    for (SessionRef neighbour : neighbours) {
      assertThat(store.fingerprint(neighbour))
          .as("a neighbour; %s", round)
          .isEqualTo(before.get(neighbour).fingerprint());
    }
    if (verb == SessionVerb.DELETE) {
      families.removeAll(targets);
    }
    return targets.size();
  }

  private List<List<SessionRef>> choose(
      SessionVerb verb, Fault fault, Map<SessionRef, Was> before) {
    Stored wanted = verb == SessionVerb.UNARCHIVE ? Stored.ARCHIVED : Stored.ACTIVE;
    boolean takesAny = verb == SessionVerb.DELETE && fault != Fault.USED_SINCE_PLAN;
    if (fault == Fault.USED_SINCE_PLAN && verb == SessionVerb.UNARCHIVE) {
      return List.of();
    }
    return families.stream()
        .filter(family -> takesAny || before.get(family.get(0)).stored() == wanted)
        .limit(verb == SessionVerb.RENAME ? 1 : 1 + random.nextInt(3))
        .toList();
  }

  private boolean isActiveRoot(SessionRef ref, Map<SessionRef, Was> before) {
    return before.get(ref).stored() == Stored.ACTIVE
        && families.stream().anyMatch(family -> family.get(0).equals(ref));
  }

  private List<Told> call(
      Fault fault, SessionVerb verb, List<SessionMutation> mutations, SessionRef used)
      throws Exception {
    Callable<?> secondWriter =
        () -> {
          if (used != null) {
            store.addTurn(used, prompt());
          } else if (fault == Fault.RIVAL) {
            try (SessionControl rival = controls.get()) {
              return rival.mutateAll(verb, mutations);
            }
          }
          return null;
        };
    long start = System.nanoTime();
    List<Told> told =
        new FaultyCall(
                store, control, verb, mutations, usual.multipliedBy(mutations.size()), random)
            .make(fault, secondWriter);
    if (fault == Fault.NONE) {
      usual = Duration.ofNanos((System.nanoTime() - start) / mutations.size());
    }
    if (fault == Fault.CLOSE
        || told.stream().anyMatch(item -> item.reason() != null && item.effect() != Effect.NONE)) {
      // A door that was left to finish is waited for, as its message says.
      control.close();
      Lab.await("the doors to end", () -> FaultyCall.doors().isEmpty());
      control = controls.get();
    }
    return told;
  }

  private void assertTruthful(
      SessionVerb verb,
      SessionMutation mutation,
      List<SessionRef> family,
      Told told,
      Map<SessionRef, Was> before,
      String round)
      throws Exception {
    if (told.isSuccess()) {
      assertThat(isDone(verb, mutation, family))
          .as("whether a success is true; %s", round)
          .isTrue();
    } else if (told.effect() == Effect.NONE) {
      for (SessionRef ref : family) {
        assertThat(store.fingerprint(ref))
            .as("after no effect; %s", round)
            .isEqualTo(before.get(ref).fingerprint());
      }
    }
  }

  private boolean isDone(SessionVerb verb, SessionMutation mutation, List<SessionRef> family)
      throws Exception {
    for (SessionRef ref : family) {
      Stored stored = store.stored(ref);
      if (verb == SessionVerb.DELETE
          ? stored != Stored.ABSENT
          : stored == Stored.TORN || stored == Stored.ABSENT) {
        return false;
      }
    }
    SessionRef target = family.get(0);
    return switch (verb) {
      case ARCHIVE -> store.stored(target) == Stored.ARCHIVED;
      case UNARCHIVE -> store.stored(target) == Stored.ACTIVE;
      case RENAME -> store.fingerprint(target).contains(mutation.title().orElseThrow());
      default -> true;
    };
  }

  /**
   * Does what a user would: repeats the call, and if that names a command, runs it and repeats
   * again.
   */
  private void finish(
      SessionVerb verb,
      SessionMutation mutation,
      List<SessionRef> family,
      boolean succeeded,
      String round)
      throws Exception {
    List<String> said = new ArrayList<>();
    for (int tries = 0; !succeeded && tries < 3 && !isDone(verb, mutation, family); tries++) {
      count("repeated");
      BatchResult<SessionMutationOutcome> result =
          control.mutateAll(verb, List.of(mutation)).get(0);
      String words =
          result
              .error()
              .map(Throwable::getMessage)
              .orElseGet(() -> String.join("\n", result.orElseThrow().warnings()));
      said.add(words);
      List<String> commands =
          ADVICE.matcher(words).results().map(found -> found.group(1)).distinct().toList();
      for (String command : commands) {
        count("mended by advice");
        store.lab().run(Path.of("/bin/sh"), "-c", command).succeeded();
      }
      if (commands.isEmpty()) {
        break;
      }
    }
    assertThat(isDone(verb, mutation, family))
        .as("whether the job is finished, after repeats said %s; %s", said, round)
        .isTrue();
  }

  private void assertWhole(
      SessionVerb verb, List<SessionRef> family, Map<SessionRef, Was> before, String round) {
    for (SessionRef ref : family) {
      if (verb != SessionVerb.DELETE && before.containsKey(ref)) {
        assertThat(control.transcript(ref, null, 50).messages())
            .as("what was said; %s", round)
            .isEqualTo(before.get(ref).said());
      }
    }
  }

  private String prompt() {
    return "a turn in round " + rounds;
  }

  private void count(String what) {
    tally.merge(what, 1, Integer::sum);
  }
}
