package dev.sessioncontrol.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Shows the judge any two snapshots, also such as no door would leave. */
class JudgePropertyTest {
  private static final String WANTED = "wanted";
  private static final List<Receipt> ANSWERS =
      List.of(
          Receipt.ok(),
          Receipt.refused(Reason.DOOR_FAILED, "Refused."),
          Receipt.lost(Reason.TIMED_OUT, "No answer."));

  /** What became of one conversation. Each starts as a row and a file on the same side. */
  enum Fate {
    UNTOUCHED,
    DONE,
    HALF_DONE,
    LOST_ITS_FILE,
    GONE,
    REPLACED_BY_A_DONE_ONE
  }

  record Case(SessionVerb verb, Fate target, List<Fate> children, List<Fate> bystanders) {
    Stream<Fate> subjects() {
      return Stream.concat(Stream.of(target), children.stream());
    }
  }

  @Provide
  Arbitrary<Case> cases() {
    Arbitrary<Fate> any = Arbitraries.of(Fate.class);
    Arbitrary<Fate> subject = Arbitraries.oneOf(Arbitraries.just(Fate.DONE), any);
    Arbitrary<Fate> bystander =
        Arbitraries.oneOf(Arbitraries.just(Fate.UNTOUCHED), Arbitraries.just(Fate.UNTOUCHED), any);
    return Combinators.combine(
            Arbitraries.of(
                SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE, SessionVerb.DELETE, SessionVerb.RENAME),
            Arbitraries.oneOf(subject, Arbitraries.just(Fate.UNTOUCHED)),
            subject.list().ofMaxSize(2),
            bystander.list().ofMaxSize(2))
        .as(Case::new);
  }

  @Property(seed = "17", tries = 1000)
  void successFollowsFromTheStoreAloneWhateverTheDoorSays(@ForAll("cases") Case given) {
    boolean deletes = given.verb == SessionVerb.DELETE;
    Predicate<Fate> gone =
        fate ->
            fate == Fate.GONE
                || fate == Fate.REPLACED_BY_A_DONE_ONE
                || (deletes && fate == Fate.DONE);
    boolean proven =
        given.subjects().allMatch(deletes ? gone : Fate.DONE::equals)
            && given.bystanders.stream().noneMatch(gone);

    for (Receipt answer : ANSWERS) {
      assertThat(verdict(given, answer) instanceof SessionMutationOutcome).isEqualTo(proven);
    }
  }

  @Property(seed = "18", tries = 1000)
  void everyChangeIsOwnedUpTo(@ForAll("cases") Case given) {
    List<SessionRef> changedBystanders =
        IntStream.range(0, given.bystanders.size())
            .filter(i -> given.bystanders.get(i) != Fate.UNTOUCHED)
            .filter(
                i -> given.verb != SessionVerb.RENAME || given.bystanders.get(i) != Fate.HALF_DONE)
            .mapToObj(i -> ref(Role.BYSTANDER, i))
            .toList();
    boolean untouched =
        given.subjects().allMatch(Fate.UNTOUCHED::equals) && changedBystanders.isEmpty();

    for (Receipt answer : ANSWERS) {
      Object verdict = verdict(given, answer);
      if (verdict instanceof SessionMutationOutcome outcome) {
        assertThat(outcome.affected()).containsAll(changedBystanders);
        assertThat(outcome.changed()).isEqualTo(answer.status() != Receipt.Status.REFUSED);
      } else {
        Effect ofNothing = answer.status() == Receipt.Status.LOST ? Effect.UNKNOWN : Effect.NONE;
        assertThat(((SessionControlException) verdict).effect())
            .isEqualTo(untouched ? ofNothing : Effect.PARTIAL);
      }
    }
  }

  private static Object verdict(Case given, Receipt answer) {
    Snapshot.Builder before = Snapshot.builder(Proof.Source.STORE);
    Snapshot.Builder after = Snapshot.builder(Proof.Source.STORE);
    Map<Role, List<Fate>> fates = new EnumMap<>(Role.class);
    fates.put(Role.TARGET, List.of(given.target));
    fates.put(Role.TAKEN_ALONG, given.children);
    fates.put(Role.BYSTANDER, given.bystanders);
    fates.forEach(
        (role, each) -> {
          for (int i = 0; i < each.size(); i++) {
            observe(given.verb, role, i, Fate.UNTOUCHED).ifPresent(before::add);
            observe(given.verb, role, i, each.get(i)).ifPresent(after::add);
          }
        });
    Goal goal =
        Goal.of(given.verb, SessionMutation.builder(ref(Role.TARGET, 0)).title(WANTED).build());
    Judge.Act act = new Judge.Act(SessionDoor.of(SessionDoor.Kind.CLI), "ran", answer, List.of());
    try {
      return Judge.verdict(goal, before.build(), act, after.build());
    } catch (SessionControlException e) {
      return e;
    }
  }

  private static Optional<Observation> observe(SessionVerb verb, Role role, int index, Fate fate) {
    boolean deletes = verb == SessionVerb.DELETE;
    if (fate == Fate.GONE || (deletes && fate == Fate.DONE)) {
      return Optional.empty();
    }
    boolean done = fate == Fate.DONE || fate == Fate.REPLACED_BY_A_DONE_ONE;
    boolean half = fate == Fate.HALF_DONE;
    boolean startsArchived = verb == SessionVerb.UNARCHIVE;
    boolean moves = startsArchived || verb == SessionVerb.ARCHIVE;
    List<Trace> traces = new ArrayList<>();
    traces.add(Trace.flag("row", startsArchived ^ (moves && done)));
    if (fate != Fate.LOST_ITS_FILE && !(deletes && half)) {
      traces.add(Trace.flag("file", startsArchived ^ (moves && (done || half))));
    }
    String title = verb != SessionVerb.RENAME ? "old" : done ? WANTED : half ? "wan" : "old";
    return Optional.of(
        Observation.builder(role, SessionRow.builder(ref(role, index), Instant.EPOCH).build())
            .traces(traces)
            .storedTitle(title)
            .incarnation(fate == Fate.REPLACED_BY_A_DONE_ONE ? "second" : "first")
            .build());
  }

  private static SessionRef ref(Role role, int index) {
    return SessionRef.of(HarnessId.CODEX, role + "-" + index);
  }
}
