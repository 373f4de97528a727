package dev.sessioncontrol.host.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LobbyTest {
  private final List<Integer> turnedAway = new CopyOnWriteArrayList<>();

  private Lobby<Integer> full(Duration grace) throws InterruptedException {
    Lobby<Integer> lobby = new Lobby<>(grace, turnedAway::add);
    for (int i = 0; i < Lobby.PLACES; i++) {
      lobby.enter(i);
    }
    return lobby;
  }

  @Test
  void theOneThatWaitedLongestMakesWayOnceItsGraceIsOver() throws InterruptedException {
    full(Duration.ZERO).enter(-1);

    assertThat(turnedAway).containsExactly(0);
  }

  @Test
  void withinTheGraceANewcomerWaitsForAPlace() throws Exception {
    Lobby<Integer> lobby = full(Duration.ofHours(1));
    FutureTask<Boolean> entered =
        new FutureTask<>(
            () -> {
              lobby.enter(-1);
              return true;
            });
    Thread newcomer = DaemonThreads.start("newcomer", entered);
    while (newcomer.isAlive() && newcomer.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThat(entered).isNotDone();

    lobby.leave(7);

    assertThat(entered.get()).isTrue();
    assertThat(turnedAway).isEmpty();
  }
}
