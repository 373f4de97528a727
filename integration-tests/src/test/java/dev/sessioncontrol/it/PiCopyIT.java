package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forks and restores a rich history, and has the real pi go on in each copy. */
class PiCopyIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {RealPi.VERSION, RealPi.OLDER})
  void piGoesOnInAForkAndInARestoredSession(String version) throws Exception {
    try (RealPi pi = new RealPi(folder, version);
        SessionControl control = pi.open()) {
      SessionRef source = PiHistoryIT.makeHistory(pi);
      String stored = pi.fingerprint(source);
      pi.model.requests.clear();

      SessionMutation.Builder fork = SessionMutation.builder(source);
      SessionRef whole = control.fork(source).ref();
      Lab.failure(
          Reason.BAD_ARGUMENT,
          Effect.NONE,
          () -> control.mutate(SessionVerb.FORK, fork.upTo(4).build()));
      SessionRef cut =
          control.mutate(SessionVerb.FORK, fork.upTo(5).title("-cut 日本").build()).ref();

      assertThat(pi.model.requests).as("forking asks no model").isEmpty();
      assertThat(pi.fingerprint(source)).isEqualTo(stored);
      assertThat(pi.ownListing().findValuesAsText("name"))
          .containsExactlyInAnyOrder("rich", "rich", "-cut 日本");
      assertThat(nextRequest(pi, cut))
          .contains("explain this", "read the note", "buy milk")
          .doesNotContain("the kitchen", "a wrong turn");
      assertThat(nextRequest(pi, whole)).contains("after the compaction", "are you there?");

      SessionBackup backup = control.backup(source);
      pi.remove(source);
      assertThat(control.restore(backup).row()).contains(backup.row());
      assertThat(pi.fingerprint(source)).isEqualTo(stored);
      assertThat(nextRequest(pi, source)).contains("after the compaction", "are you there?");
    }
  }

  /** Resumes by the id, so that pi itself has to find the file. */
  private static String nextRequest(RealPi pi, SessionRef ref) throws Exception {
    pi.model.requests.clear();
    assertThat(pi.run("--session", ref.id(), "-p", "go on")).isEqualTo(ref);
    return pi.model.requests.toString();
  }
}
