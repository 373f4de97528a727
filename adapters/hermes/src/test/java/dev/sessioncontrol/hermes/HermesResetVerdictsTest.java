package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdict on a reset, for each thing that the live session and the store can show. */
class HermesResetVerdictsTest extends OnFakeHermes {
  private static final String IN_STORE = "no live messages in state.db";

  /** What the connection does with a line. */
  enum Says {
    EMPTY("Conversation is empty (no messages yet)."),
    MESSAGES("Conversation: 2 messages"),
    PROSE("Done."),
    BREAKS("");

    final String text;

    Says(String text) {
      this.text = text;
    }
  }

  /** The store has live messages, or none, before and after. A success is given by its source. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # /context | /reset | /context | before | after | verdict
          MESSAGES   | PROSE  | EMPTY    | true   | true  | HARNESS
          MESSAGES   | PROSE  | EMPTY    | true   | false | STORE
          MESSAGES   | PROSE  | MESSAGES | true   | true  | NOT_VERIFIED NONE
          MESSAGES   | PROSE  | MESSAGES | true   | false | NOT_VERIFIED PARTIAL
          MESSAGES   | PROSE  | MESSAGES | false  | false | NOT_VERIFIED NONE
          MESSAGES   | PROSE  | PROSE    | true   | true  | NOT_VERIFIED UNKNOWN
          MESSAGES   | PROSE  | PROSE    | true   | false | STORE
          MESSAGES   | PROSE  | PROSE    | false  | false | NOT_VERIFIED UNKNOWN
          MESSAGES   | PROSE  | PROSE    | false  | true  | NOT_VERIFIED UNKNOWN
          MESSAGES   | PROSE  | BREAKS   | true   | true  | NOT_VERIFIED UNKNOWN
          MESSAGES   | PROSE  | BREAKS   | true   | false | STORE
          MESSAGES   | PROSE  | BREAKS   | false  | false | NOT_VERIFIED UNKNOWN
          MESSAGES   | BREAKS | EMPTY    | true   | true  | HARNESS
          MESSAGES   | BREAKS | MESSAGES | true   | true  | UNREACHABLE UNKNOWN
          MESSAGES   | PROSE  | EMPTY    | false  | false | HARNESS
          MESSAGES   | BREAKS | BREAKS   | true   | false | STORE
          MESSAGES   | BREAKS | BREAKS   | false  | false | UNREACHABLE UNKNOWN
          PROSE      | PROSE  | EMPTY    | true   | true  | HARNESS
          PROSE      | PROSE  | MESSAGES | true   | true  | NOT_VERIFIED NONE
          PROSE      | PROSE  | MESSAGES | true   | false | NOT_VERIFIED PARTIAL
          PROSE      | PROSE  | PROSE    | true   | false | STORE
          PROSE      | PROSE  | PROSE    | false  | false | NOT_VERIFIED UNKNOWN
          PROSE      | PROSE  | BREAKS   | false  | false | NOT_VERIFIED UNKNOWN
          BREAKS     | PROSE  | EMPTY    | false  | false | UNREACHABLE NONE
          """)
  void theVerdictIs(
      Says first, Says toReset, Says last, boolean before, boolean after, String verdict) {
    database.add("A", 100, "source", "acp");
    database.sql("UPDATE messages SET active = ?", before);

    assertThat(
            verdict(
                List.of(first, toReset, last),
                () -> database.sql("UPDATE messages SET active = ?", after)))
        .isEqualTo(verdict);
  }

  @Test
  void aRowThatIsArchivedMeanwhileHasLostNoHistory() {
    database.add("A", 100, "source", "acp");

    assertThat(
            verdict(
                List.of(Says.MESSAGES, Says.PROSE, Says.PROSE),
                () -> database.sql("UPDATE sessions SET archived = 1")))
        .startsWith("NOT_VERIFIED");
  }

  private String verdict(List<Says> script, Runnable atReset) {
    Iterator<Says> answers = script.iterator();
    SessionConnection connection =
        new SessionConnection() {
          @Override
          public SessionRef ref() {
            return FakeHermes.ref("A");
          }

          @Override
          public String send(String text, Duration timeout) throws IOException {
            if (text.equals("/reset")) {
              atReset.run();
            }
            Says answer = answers.next();
            if (answer == Says.BREAKS) {
              throw new IOException("Broken pipe");
            }
            return answer.text;
          }
        };
    try {
      SessionMutationOutcome outcome =
          control.mutate(
              SessionVerb.RESET,
              SessionMutation.builder(HarnessId.HERMES).connection(connection).build());
      assertThat(outcome.changed()).isTrue();
      assertThat(outcome.proof().evidence().equals(IN_STORE))
          .isEqualTo(outcome.proof().source() == Proof.Source.STORE);
      return outcome.proof().source().name();
    } catch (SessionControlException e) {
      return e.reason() + " " + e.effect();
    }
  }
}
