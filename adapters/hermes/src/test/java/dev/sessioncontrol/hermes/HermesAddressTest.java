package dev.sessioncontrol.hermes;

import static dev.sessioncontrol.hermes.FakeHermes.failure;
import static dev.sessioncontrol.hermes.FakeHermes.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import org.junit.jupiter.api.Test;

/** A caller that has a dashboard, and no home on this machine. */
class HermesAddressTest extends OnFakeHermes {
  @Test
  void theDashboardIsEnoughToArchiveButNotToDelete() {
    database.add("A", 100);
    hermes.environment.remove("HOME");

    try (SessionControl homeless = hermes.open()) {
      assertThat(homeless.archive(ref("A")).changed()).isTrue();
      assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> homeless.delete(ref("A"))))
          .contains("Hermes's home is not known");
    }
    assertThat(database.ids()).containsExactly("A");
  }
}
