package dev.sessioncontrol.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the contract for copies leaves out: other harnesses, damage, slow hosts and older ones. */
class RemoteCopyTest {
  private static final Duration BRIEF = Duration.ofMillis(400);

  @TempDir Path folder;
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
  private final SessionRef ref = harness.add("title");
  private final SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
  private volatile Runnable beforeEachCall = () -> {};
  private SessionControl local;
  @AutoClose private Served served;

  @BeforeEach
  void serve() throws IOException {
    harness.addEntry(ref, SessionEntry.builder(SessionEntry.Kind.USER, "hello").build());
    local =
        LocalSessionControl.builder()
            .environment(Map.of("HOME", folder.toString()))
            .adapters(harness, other)
            .build();
    Object watched =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("close")) {
                beforeEachCall.run();
              }
              try {
                return method.invoke(local, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    served = new Served(Served.USUAL, folder, (SessionControl) watched);
  }

  private static String ending(Runnable call) {
    return ending(assertThrows(SessionControlException.class, call::run));
  }

  private static String ending(SessionControlException error) {
    return error.reason() + " " + error.effect() + " " + error.getMessage();
  }

  /** Returns a host that has one method for sessions, and falls silent once it is sent a delete. */
  private Listener host(String listed, List<String> heard) throws IOException {
    return Listener.onSocket(
        folder.resolve("host"),
        channel -> {
          String line = new BufferedReader(Channels.newReader(channel, UTF_8)).readLine();
          JsonObject request = JsonObject.of(JsonValues.parse(line.getBytes(UTF_8)), "a request");
          String method = request.text("method").replace("harness.v1.", "");
          heard.add(method);
          if (heard.contains("sessions.delete")) {
            Listener.hanging().run(channel);
          } else {
            JsonMap codex = JsonMap.of("harness", "codex").with("verbs", List.of());
            JsonMap result =
                JsonMap.of("methods", List.of(listed)).with("harnesses", List.of(codex));
            Bridge.output(channel)
                .write(
                    JsonValues.frame(JsonMap.of("id", request.value("id")).with("result", result)));
          }
        });
  }

  @Test
  void aHandOverIsTheOutcomeOfTheOtherHarness() {
    SessionMutation handOver = SessionMutation.builder(ref).to(other.id()).cwd(folder).build();
    try (SessionControl remote = served.remote.build()) {
      SessionPlan plan = remote.plan(SessionVerb.FORK, handOver);
      assertThat(plan).isEqualTo(local.plan(SessionVerb.FORK, handOver));

      SessionRef fork =
          remote.mutate(SessionVerb.FORK, handOver.toBuilder().expecting(plan).build()).ref();

      assertThat(fork.harness()).isEqualTo(other.id());
      assertThat(local.entries(fork)).map(SessionEntry::text).containsExactly("hello");
    }
  }

  @Test
  void aDamagedBackupIsNamedAndNeverCalledAbsent() throws IOException {
    try (SessionControl remote = served.remote.build()) {
      SessionBackup cut = remote.backup(ref);
      local.archive(ref);
      SessionBackup whole = remote.backup(ref);
      Files.writeString(Path.of(cut.path()), "PK");
      List<Notice> problems = new ArrayList<>();

      assertThat(remote.backups(problems::add)).containsExactly(whole);
      assertThat(problems).singleElement().asString().contains(cut.id());
      assertThat(ending(() -> remote.backupEntries(cut)))
          .isEqualTo(ending(() -> local.backupEntries(cut)));
      assertThat(ending(() -> remote.discard(cut)))
          .startsWith("BAD_ARGUMENT NONE")
          .contains(cut.path());
    }
  }

  @Test
  void copyingOutlastsTheTimeoutWhileTheHostAnswers() {
    try (SessionControl warm = served.remote.build()) {
      warm.backups();
    }
    beforeEachCall =
        () ->
            Deadline.after(Duration.ofMinutes(1))
                .pause(BRIEF.multipliedBy(5).dividedBy(2), "copying");
    try (SessionControl remote = served.remote.timeout(BRIEF).build()) {
      assertThat(ending(() -> remote.find(ref))).startsWith("TIMED_OUT");
      assertThat(remote.mutate(SessionVerb.DELETE, trash).backup()).isPresent();
    }
  }

  @Test
  void aHostThatFallsSilentWhileItCopiesIsGivenUp() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    Listener host = host(SessionVerb.RESTORE.method(), heard);
    try (host;
        SessionControl remote =
            RemoteSessionControl.overSocket(folder.resolve("host")).timeout(BRIEF).build()) {
      assertThat(ending(() -> remote.mutate(SessionVerb.DELETE, trash)))
          .startsWith("TIMED_OUT UNKNOWN");
      assertThat(heard).containsOnlyOnce("sessions.delete");
    }
  }

  @Test
  void anInterruptReachesABackup() {
    Thread caller = Thread.currentThread();
    beforeEachCall =
        () -> {
          caller.interrupt();
          Deadline.after(Duration.ofMinutes(2)).pause(Duration.ofMinutes(1), "copying");
        };
    try (SessionControl remote = served.remote.build()) {
      assertThat(ending(() -> remote.backup(ref))).startsWith("CANCELLED NONE");
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aHostOfTheFirstReleaseIsSentNoneOfIt() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    SessionBackup backup = local.backup(ref);
    List<SessionMutation> batch = List.of(SessionMutation.of(ref), trash);
    Listener host = host(SessionVerb.DELETE.method(), heard);
    try (host;
        SessionControl remote = RemoteSessionControl.overSocket(folder.resolve("host")).build()) {
      Stream<Runnable> calls =
          Stream.of(
              () -> remote.fork(ref),
              () -> remote.restore(backup),
              () -> remote.backup(ref),
              () -> remote.backupIfChanged(ref),
              remote::backups,
              () -> remote.backupEntries(backup),
              () -> remote.discard(backup),
              () -> remote.plan(SessionVerb.DELETE, trash),
              () -> remote.mutate(SessionVerb.DELETE, trash));
      Stream<BatchResult<?>> items =
          Stream.concat(
              remote.planAll(SessionVerb.DELETE, batch).stream(),
              remote.mutateAll(SessionVerb.DELETE, batch).stream());

      assertThat(
              Stream.concat(
                  calls.map(RemoteCopyTest::ending),
                  items.map(item -> ending(item.error().orElseThrow()))))
          .hasSize(13)
          .allMatch(ending -> ending.startsWith("NO_DOOR NONE The host's release"));
      assertThat(remote.harnesses().get(0).availability(SessionVerb.FORK).reason())
          .hasValueSatisfying(reason -> assertThat(reason).contains("has no fork"));
      assertThat(heard).noneMatch(method -> method.startsWith("sessions."));
    }
  }
}
