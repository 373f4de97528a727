package dev.sessioncontrol.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ContendedDeleteTest {
  private final FakeHarness codex = new FakeHarness(HarnessId.CODEX);
  @AutoClose private final SessionControl control = FakeHarness.builder(codex).build();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newFixedThreadPool(2);

  @Test
  void ofTwoThreadsThatDeleteOneConversationOneReportsTheChangeAndOneFindsNothing()
      throws Exception {
    codex.door =
        (work, deadline) -> {
          deadline.pause(Duration.ofMillis(1), "giving the other time to look");
          return work.get();
        };
    for (int round = 0; round < 100; round++) {
      SessionRef ref = codex.add("a");
      CyclicBarrier together = new CyclicBarrier(2);
      Callable<String> delete =
          () -> {
            together.await();
            try {
              return "changed " + control.delete(ref).changed();
            } catch (SessionControlException e) {
              return e.reason() + " " + e.effect();
            }
          };

      List<Future<String>> told = threads.invokeAll(List.of(delete, delete));

      assertThat(List.of(told.get(0).get(), told.get(1).get()))
          .containsExactlyInAnyOrder("changed true", "NOT_FOUND NONE");
    }
    assertThat(codex.opened).hasSize(100);
  }
}
