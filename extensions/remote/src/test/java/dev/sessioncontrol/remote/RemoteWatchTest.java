package dev.sessioncontrol.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteWatchTest {
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private Served served;
  private SessionControl remote;

  @BeforeEach
  void serve(@TempDir Path folder) throws IOException {
    served = new Served(Served.USUAL, folder, harness);
    remote = served.remote.build();
  }

  @AfterEach
  void close() throws IOException {
    remote.close();
    served.close();
  }

  @Test
  void aWatchPollsAndKeepsTheRowsOfAHarnessThatFails() throws Exception {
    SessionRef ref = harness.add("first");
    BlockingQueue<String> events = new LinkedBlockingQueue<>();
    remote
        .watch(SessionQuery.builder().build(), new Events(events))
        .setInterval(Duration.ofMillis(10));

    assertThat(events.take()).isEqualTo("rows 1");
    harness.setReadable(false);
    assertThat(events.take()).isEqualTo("problems 1");
    harness.setReadable(true);
    served.local.archive(ref);
    assertThat(List.of(events.take(), events.take()))
        .containsExactlyInAnyOrder("removed first", "problems 0");
  }

  @Test
  void aDeleteDuringAPauseIsHeardOfAfterIt() throws Exception {
    SessionRef ref = harness.add("doomed");
    BlockingQueue<String> events = new LinkedBlockingQueue<>();
    SessionWatch watch = remote.watch(SessionQuery.builder().build(), new Events(events));
    watch.setInterval(Duration.ofMillis(10));
    assertThat(events.take()).isEqualTo("rows 1");

    watch.pause();
    served.local.delete(ref);
    watch.resume();

    assertThat(events.take()).isEqualTo("deleted doomed");
  }

  private record Events(BlockingQueue<String> events) implements SessionListener {
    @Override
    public void onRows(List<SessionRow> rows) {
      events.add("rows " + rows.size());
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

    @Override
    public void onDeleted(SessionRow row) {
      events.add("deleted " + row.title().orElseThrow());
    }

    @Override
    public void onProblems(List<SessionProblem> problems) {
      events.add("problems " + problems.size());
    }
  }
}
