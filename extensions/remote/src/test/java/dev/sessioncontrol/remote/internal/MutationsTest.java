package dev.sessioncontrol.remote.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionMutation;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MutationsTest {
  @Test
  void theWaitOutlastsADoorThatFinishesItsWriteAndTheReadingBack() {
    Mutations mutations = new Mutations(new Client("host", threads -> null, Duration.ofSeconds(1)));
    SessionMutation mutation =
        SessionMutation.builder(HarnessId.CODEX).timeout(Duration.ofSeconds(8)).build();

    assertThat(mutations.patience(mutation)).isGreaterThan(Duration.ofSeconds(8 + 15 + 5));
  }
}
