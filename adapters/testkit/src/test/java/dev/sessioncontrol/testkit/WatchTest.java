package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchTest {
  private final InMemoryHarness codex = InMemoryHarness.of(HarnessId.CODEX);
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.OPENCODE);
  private final Logger log = Logger.getLogger("dev.sessioncontrol");
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

  @AutoClose private final SessionControl control = newControl();

  @AfterEach
  void logAsUsual() {
    log.setFilter(null);
  }

  private SessionControl newControl() {
    return LocalSessionControl.builder().environment(Map.of()).adapters(codex, other).build();
  }

  private class Recorder implements SessionListener {
    private List<HarnessId> failing = List.of();

    @Override
    public void onRows(List<SessionRow> rows) {
      events.add("rows " + rows.stream().map(row -> row.title().orElseThrow()).sorted().toList());
    }

    @Override
    public void onAdded(SessionRow row) {
      events.add("added " + row.title().orElseThrow());
    }

    @Override
    public void onChanged(SessionRow row) {
      events.add("changed " + row.title().orElseThrow());
    }

    @Override
    public void onRemoved(SessionRow row) {
      events.add("removed " + row.title().orElseThrow());
    }

    /** Passes over a harness that is only late, as any may be on a busy machine. */
    @Override
    public void onProblems(List<SessionProblem> problems) {
      List<HarnessId> now =
          problems.stream()
              .filter(problem -> !problem.message().startsWith("Still reading"))
              .map(SessionProblem::harness)
              .toList();
      if (!now.equals(failing)) {
        events.add("problems " + now);
      }
      failing = now;
    }
  }

  private void watch(SessionListener listener) {
    control.watch(SessionQuery.builder().build(), listener).setInterval(Duration.ofMillis(10));
  }

  private List<String> next(int count) throws InterruptedException {
    List<String> next = new ArrayList<>();
    while (next.size() < count) {
      next.add(events.take());
    }
    return next;
  }

  @Test
  void theRowsComeFirstAndThenWhatAnotherControlChanged() throws Exception {
    SessionRef renamed = codex.add("old name");
    SessionRef archived = codex.add("archived");
    codex.add("untouched");
    watch(new Recorder());
    try (SessionControl someoneElse = newControl()) {
      assertThat(next(1)).containsExactly("rows [archived, old name, untouched]");

      someoneElse.rename(renamed, "new name");
      someoneElse.archive(archived);
      other.add("fresh");

      assertThat(next(3))
          .containsExactlyInAnyOrder("changed new name", "removed archived", "added fresh");
    }
  }

  @Test
  void aListenerThatKnowsNothingOfDeletesHearsOfOneAsRemoved() throws Exception {
    SessionRef ref = codex.add("doomed");
    watch(new Recorder());
    assertThat(next(1)).containsExactly("rows [doomed]");

    control.delete(ref);

    assertThat(next(1)).containsExactly("removed doomed");
  }

  @Test
  void theControlsOwnChangeDoesNotWaitForAPoll() throws Exception {
    SessionRef ref = codex.add("old name");
    control.watch(SessionQuery.builder().build(), new Recorder()).setInterval(Duration.ofDays(1));
    assertThat(next(1)).containsExactly("rows [old name]");

    control.rename(ref, "new name");

    assertThat(next(1)).containsExactly("changed new name");
  }

  @Test
  void aBrokenHarnessKeepsItsRowsAndHoldsUpNoOther() throws Exception {
    codex.add("kept");
    watch(new Recorder());
    assertThat(next(1)).containsExactly("rows [kept]");

    codex.setReadable(false);
    other.add("fresh");
    assertThat(next(2)).containsExactlyInAnyOrder("problems [codex]", "added fresh");

    codex.setReadable(true);
    assertThat(next(1)).containsExactly("problems []");
  }

  @Test
  void aListenerThatThrowsGoesOnHearingAndClosingTheControlEndsTheThread() throws Exception {
    CompletableFuture<Throwable> logged = new CompletableFuture<>();
    log.setFilter(entry -> !logged.complete(entry.getThrown()));
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    watch(
        new Recorder() {
          @Override
          public void onRows(List<SessionRow> rows) {
            thread.complete(Thread.currentThread());
            throw new IllegalStateException("thrown on purpose by a test");
          }
        });
    assertThat(logged.get()).hasMessage("thrown on purpose by a test");
    codex.add("after");
    assertThat(next(1)).containsExactly("added after");

    control.close();
    codex.add("too late");
    thread.get().join();

    assertThat(events).isEmpty();
  }
}
