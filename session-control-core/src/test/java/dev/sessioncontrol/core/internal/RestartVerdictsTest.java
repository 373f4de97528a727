package dev.sessioncontrol.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the judge makes of the marks that an adapter hands over for a reset. */
class RestartVerdictsTest {
  private static final Trace HISTORY = Trace.of("history", Trace.Place.ACTIVE, "stored");

  /** An observation is its mark, then what else is true of it. A failure is given by its effect. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # before | after                  | newer bystander | ok      lost    refused
          # An adapter's own marks count only if they move.
          one      | two                    |                 | changed changed unchanged
          one      | one                    |                 | NONE    UNKNOWN NONE
          one      | one pristine           |                 | NONE    UNKNOWN NONE
          one      | one emptied            |                 | PARTIAL PARTIAL PARTIAL
          one      | two                    | two archived    | changed changed unchanged
          # A mark that could not be read has neither moved nor stayed.
          one      | unread                 |                 | UNKNOWN UNKNOWN UNKNOWN
          one      | unread archived        |                 | PARTIAL PARTIAL PARTIAL
          one      | unread emptied         |                 | changed changed unchanged
          unread   | unread                 |                 | UNKNOWN UNKNOWN UNKNOWN
          unread   | one                    |                 | NONE    UNKNOWN NONE
          unread   | one emptied            |                 | PARTIAL PARTIAL PARTIAL
          unread   | two pristine           |                 | changed changed unchanged
          # A store that records which verb ended a conversation.
          none     | none                   |                 | NONE    UNKNOWN NONE
          none     | none archived pristine |                 | PARTIAL PARTIAL unchanged
          none     | two archived pristine  |                 | changed changed unchanged
          none     | two archived pristine  | none archived   | changed changed unchanged
          none     | two archived pristine  | two archived    | PARTIAL PARTIAL unchanged
          none     | none                   | two archived    | UNKNOWN UNKNOWN NONE
          """)
  void theVerdictIs(String was, String now, String bystander, String verdicts) {
    Snapshot before = Snapshot.builder(Proof.Source.STORE).add(observe(Role.TARGET, was)).build();
    Snapshot.Builder after = Snapshot.builder(Proof.Source.STORE).add(observe(Role.TARGET, now));
    if (bystander != null) {
      after.add(observe(Role.BYSTANDER, bystander));
    }

    assertThat(
            Stream.of(
                    Receipt.ok(),
                    Receipt.lost(Reason.TIMED_OUT, "No answer."),
                    Receipt.refused(Reason.DOOR_FAILED, "Refused."))
                .map(receipt -> verdict(before, receipt, after.build())))
        .containsExactly(verdicts.split(" +", -1));
  }

  private static String verdict(Snapshot before, Receipt receipt, Snapshot after) {
    Goal goal = Goal.of(SessionVerb.RESET, SessionMutation.of(before.target().orElseThrow().ref()));
    Judge.Act act = new Judge.Act(SessionDoor.of(SessionDoor.Kind.CLI), "ran", receipt, List.of());
    try {
      return Judge.verdict(goal, before, act, after).changed() ? "changed" : "unchanged";
    } catch (SessionControlException e) {
      assertThat(e.reason()).isEqualTo(receipt.reason());
      return e.effect().name();
    }
  }

  private static Observation observe(Role role, String description) {
    List<String> words = List.of(description.split(" ", -1));
    boolean archived = words.contains("archived");
    SessionRef ref = SessionRef.of(HarnessId.HERMES, role.name());
    Trace row = Trace.flag("row", archived);
    return Observation.builder(
            role, SessionRow.builder(ref, Instant.EPOCH).archived(archived).build())
        .traces(words.contains("emptied") ? List.of(row) : List.of(row, HISTORY))
        .pristine(words.contains("pristine"))
        .resetMark(
            switch (words.get(0)) {
              case "unread" -> ResetMarks.unread("no answer came.");
              case "none" -> ResetMarks.NOT_ENDED_AS_ASKED;
              default -> words.get(0);
            })
        .build();
  }
}
