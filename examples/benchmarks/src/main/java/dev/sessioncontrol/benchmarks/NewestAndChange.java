package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.core.LocalSessionControl;
import java.time.Duration;

/** Lists the newest 50 of a large store and does one thing, in a JVM with a limited heap. */
public final class NewestAndChange {
  /** What is done with a conversation, by what the harness allows with no server. */
  enum Step {
    ARCHIVE("one archive"),
    PLAN("the plan of one delete"),
    FIND("one look-up");

    final String words;

    Step(String words) {
      this.words = words;
    }
  }

  static final Duration TIMEOUT = Duration.ofSeconds(30);

  private NewestAndChange() {}

  /** Takes the harness and the step, and prints the time of both. */
  public static void main(String[] args) throws Exception {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.of(args[0])).limit(50).build();
    try (SessionControl control = LocalSessionControl.builder().timeout(TIMEOUT).build()) {
      System.out.println(
          Timing.once(
              round -> {
                SessionPage page = control.list(query);
                assertThat(page.problems()).isEmpty();
                assertThat(page.sessions()).hasSize(50);
                // The newest is the one that the real harness made.
                SessionRef ref = page.sessions().get(0).ref();
                assertThat(take(Step.valueOf(args[1]), control, ref)).isTrue();
              }));
    }
  }

  private static boolean take(Step step, SessionControl control, SessionRef ref) {
    SessionMutation mutation =
        SessionMutation.of(ref).toBuilder().whenBusy(WhenBusy.PROCEED).build();
    return switch (step) {
      case ARCHIVE -> control.mutate(SessionVerb.ARCHIVE, mutation).changed();
      case PLAN -> control.plan(SessionVerb.DELETE, mutation).changes();
      case FIND -> control.find(ref).isPresent();
    };
  }
}
