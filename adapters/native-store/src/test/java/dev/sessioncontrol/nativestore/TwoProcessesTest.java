package dev.sessioncontrol.nativestore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes on one store at once, which are really killed. */
@Tag("stress")
class TwoProcessesTest {
  private static final SessionRef SHARED = SessionRef.of(HarnessId.SUPERCODE, "shared");
  private static final int MANY = 40;

  private final List<Process> started = new ArrayList<>();
  private NativeFixture fixture;

  /** The other process. It says "ready", and then does one of three jobs. */
  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    FileOperations files =
        NativeFixture.guardedBy(
            () -> {
              if (args[1].equals("hold the lock")) {
                System.out.println("holding");
                Thread.sleep(600_000);
              }
              return true;
            });
    try (SessionControl control = NativeFixture.open(root, files)) {
      control.find(SHARED);
      System.out.println("ready");
      while (!args[1].equals("delete")) {
        churn(control, NativeStore.at(root));
      }
      System.out.println(deleteAll(control));
    }
  }

  private static void churn(SessionControl control, NativeStore store) {
    control.archive(SHARED);
    store.save(SHARED, Collections.nCopies(50, NativeMessage.user("again")));
    control.unarchive(SHARED);
    assertThat(store.load(SHARED)).hasSize(50);
  }

  private static long deleteAll(SessionControl control) {
    List<SessionMutation> all =
        IntStream.range(0, MANY)
            .mapToObj(n -> SessionMutation.builder(HarnessId.SUPERCODE).session("c" + n).build())
            .toList();
    List<BatchResult<SessionMutationOutcome>> results = control.mutateAll(SessionVerb.DELETE, all);
    assertThat(results)
        .allMatch(
            result -> result.error().map(error -> error.reason() == Reason.NOT_FOUND).orElse(true));
    return results.stream().filter(result -> result.value().isPresent()).count();
  }

  @BeforeEach
  void createStore(@TempDir Path folder) throws IOException {
    fixture = new NativeFixture(folder);
    fixture.createNamed(SHARED.id(), "shared");
  }

  @AfterEach
  void killAll() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private BufferedReader start(String job) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:-UsePerfData",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            TwoProcessesTest.class.getName(),
            fixture.root.toString(),
            job);
    builder.environment().clear();
    Process process = builder.redirectErrorStream(true).start();
    started.add(process);
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
    return process.inputReader(UTF_8);
  }

  @Test
  void eachConversationIsDeletedByExactlyOneOfThem() throws IOException {
    for (int n = 0; n < MANY; n++) {
      fixture.createNamed("c" + n, "title");
    }
    try (SessionControl control = fixture.open()) {
      BufferedReader other = start("delete");

      assertThat(deleteAll(control) + Long.parseLong(other.readLine())).isEqualTo(MANY);
    }
  }

  @Test
  void threadsAndAProcessThatIsKilledMidwayNeverTearAConversation() throws Exception {
    start("churn");
    ExecutorService threads = Executors.newFixedThreadPool(3);
    Callable<Void> rounds =
        () -> {
          try (SessionControl own = fixture.open()) {
            IntStream.range(0, 25).forEach(round -> churn(own, fixture.store));
          }
          return null;
        };
    try {
      for (Future<Void> done : threads.invokeAll(List.of(rounds, rounds, rounds))) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(started.get(0).isAlive()).as("the other process met no failure").isTrue();

    killAll();

    try (SessionControl control = fixture.open()) {
      control.archive(SHARED);
    }
    assertThat(fixture.stored(SHARED)).isEqualTo(Stored.ARCHIVED);
    assertThat(fixture.store.load(SHARED)).hasSize(50);
  }

  @Test
  void everyReadIsWholeWhileAnotherProcessArchives() throws IOException {
    fixture.store.save(SHARED, Collections.nCopies(50, NativeMessage.user("again")));
    start("churn");

    assertEveryReadIsWhole();

    assertThat(started.get(0).isAlive()).as("the other process met no failure").isTrue();
  }

  /** Bare moves come far faster than an archive's, and so fall between any two steps of a read. */
  @Test
  void everyReadIsWholeWhileAnotherThreadMovesTheFilesToAndFro() throws Exception {
    fixture.store.save(SHARED, Collections.nCopies(50, NativeMessage.user("again")));
    Path archived = fixture.root.resolve("archived");
    AtomicBoolean reading = new AtomicBoolean(true);
    FutureTask<Void> moving =
        new FutureTask<>(
            () -> {
              while (reading.get()) {
                moveShared(fixture.root, archived);
                moveShared(archived, fixture.root);
              }
              return null;
            });
    new Thread(moving).start();
    try {
      assertEveryReadIsWhole();
    } finally {
      reading.set(false);
      moving.get();
    }
  }

  private static void moveShared(Path from, Path to) throws IOException {
    for (String file : List.of("shared.jsonl", "shared.meta.json")) {
      FileOperations.REAL.move(from.resolve(file), to.resolve(file));
    }
    LockSupport.parkNanos(100_000);
  }

  private void assertEveryReadIsWhole() {
    SessionQuery all = SessionQuery.builder().state(SessionQuery.State.ALL).build();
    try (SessionControl control = fixture.open()) {
      for (int round = 0; round < 100; round++) {
        assertThat(control.transcript(SHARED, null, 50).messages()).hasSize(50);
        assertThat(fixture.store.load(SHARED)).hasSize(50);
        assertThat(control.find(SHARED).flatMap(SessionRow::title)).contains("shared");
        assertThat(control.resumeCommand(SHARED).arguments().get(1)).endsWith("/shared.jsonl");
        assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(SHARED)).row())
            .flatMap(SessionRow::title)
            .contains("shared");
        SessionPage page = control.list(all);
        assertThat(page.problems()).isEmpty();
        assertThat(page.sessions())
            .extracting(SessionRow::title)
            .containsExactly(Optional.of("shared"));
      }
    }
  }

  @Test
  void aProcessThatHangsIsWaitedForAndOneThatDiesIsNot() throws IOException {
    assertThat(start("hold the lock").readLine()).isEqualTo("holding");
    try (SessionControl control = fixture.open()) {
      SessionMutation hurried =
          SessionMutation.builder(SHARED).timeout(Duration.ofMillis(300)).build();
      assertThat(
              assertThrows(
                  SessionControlException.class, () -> control.mutate(SessionVerb.DELETE, hurried)))
          .returns(Reason.TIMED_OUT, SessionControlException::reason)
          .returns(Effect.NONE, SessionControlException::effect);
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .as("reading takes no lock")
          .hasSize(1);

      killAll();

      assertThat(control.delete(SHARED).changed()).isTrue();
    }
  }
}
