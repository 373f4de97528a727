package dev.sessioncontrol.all;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrivateServersTest {
  @ParameterizedTest
  @CsvSource({
    "kimi, ARCHIVE",
    "kimi, UNARCHIVE",
    "qwen, ARCHIVE",
    "qwen, UNARCHIVE",
    "vibe, ARCHIVE",
    "vibe, DELETE"
  })
  void aVerbThatNeedsOneIsRefusedWhenTheyAreTurnedOff(
      String name, SessionVerb verb, @TempDir Path home) {
    SessionRef ref = SessionRef.of(HarnessId.of(name), "019b0000-0000-7000-8000-00000000abcd");
    try (SessionControl control =
        LocalSessionControl.builder()
            .environment(Map.of("HOME", home.toString()))
            .privateServers(false)
            .build()) {
      assertThatThrownBy(() -> control.plan(verb, SessionMutation.of(ref)))
          .isInstanceOfSatisfying(
              SessionControlException.class, e -> assertThat(e.reason()).isEqualTo(Reason.NO_DOOR))
          .hasMessageContaining("private servers are turned off");
    }
  }
}
