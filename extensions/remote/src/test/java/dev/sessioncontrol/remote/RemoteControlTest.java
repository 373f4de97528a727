package dev.sessioncontrol.remote;

import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.RESET;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the contract leaves out is the same as on the host itself, too. */
@ParameterizedClass
@EnumSource(Served.Transport.class)
class RemoteControlTest {
  private static final TranscriptPage SAID =
      TranscriptPage.of(
          List.of(TranscriptMessage.of(TranscriptMessage.Role.USER, "é\n", null)), "c");
  private static final ResumeCommand RESUME = ResumeCommand.builder("/bin/agent").cwd("/p").build();

  @Parameter Served.Transport transport;
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));
  private final InMemoryHarness hermes = InMemoryHarness.of(HarnessId.HERMES);
  private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
  private final SessionControl local =
      LocalSessionControl.builder().environment(Map.of()).adapters(harness, hermes).build();
  private Served served;
  private SessionControl remote;

  @BeforeEach
  void serve(@TempDir Path folder) throws IOException {
    Object talkative =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) -> {
              calls.add(method.getName());
              try {
                return switch (method.getName()) {
                  case "transcript" -> SAID;
                  case "resumeCommand" -> RESUME;
                  case "connect" -> new Echo((SessionRef) arguments[0], calls);
                  default -> method.invoke(local, arguments);
                };
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    served = new Served(transport, folder, (SessionControl) talkative);
    remote = served.remote.build();
  }

  @AfterEach
  void close() throws IOException {
    Thread.interrupted();
    // A transport that this system lacks has opened nothing.
    if (remote != null) {
      remote.close();
      served.close();
    }
  }

  private record Echo(SessionRef ref, BlockingQueue<String> calls) implements LiveConnection {
    @Override
    public String send(String text, Duration timeout) throws TimeoutException {
      if (text.isEmpty()) {
        throw new TimeoutException();
      }
      return "heard " + text;
    }

    @Override
    public void close() {
      calls.add("disconnect");
    }
  }

  private static List<Object> fields(Throwable thrown) {
    SessionControlException error = (SessionControlException) thrown;
    return List.of(
        error.reason(), error.effect(), error.getMessage(), error.ran(), error.blockers());
  }

  private void assertFailsAlike(Consumer<SessionControl> call) {
    assertThat(fields(catchThrowable(() -> call.accept(remote))))
        .isEqualTo(fields(catchThrowable(() -> call.accept(local))));
  }

  private static List<SessionMutation> batch(SessionRef... refs) {
    return Stream.of(refs).map(SessionMutation::of).toList();
  }

  private static List<String> endings(List<? extends BatchResult<?>> results) {
    return results.stream()
        .map(result -> result.error().map(e -> e.reason() + " " + e.effect()).orElse("ok"))
        .toList();
  }

  @Test
  void entriesAreTheSameOnSeveralPages() {
    SessionRef ref = harness.add("long");
    for (SessionEntry.Kind kind : SessionEntry.Kind.values()) {
      harness.addEntry(
          ref,
          SessionEntry.builder(kind, "é\n".repeat(200_000))
              .tool("t")
              .callId("c")
              .model("m")
              .time(Instant.EPOCH)
              .tokens(TokenCounts.of(1L, null, 3L, 4L))
              .notice(Notice.of("code", "words"))
              .build());
    }

    assertThat(remote.entries(ref).toList().equals(local.entries(ref).toList())).isTrue();
    assertThat(remote.entries(ref).spliterator().trySplit() == null).isTrue();
    assertFailsAlike(control -> control.entries(SessionRef.of(ref.harness(), "absent")));
  }

  @Test
  void readsAndErrors() {
    SessionRef source = harness.add("source");
    harness.addFork(harness.add("fork"), source);

    assertThat(remote.harnesses()).isEqualTo(local.harnesses());
    assertThat(remote.doors(HarnessId.HERMES, RESET))
        .isEqualTo(local.doors(HarnessId.HERMES, RESET));
    assertThat(remote.controlledVerbs(HarnessId.HERMES))
        .isEqualTo(local.controlledVerbs(HarnessId.HERMES));
    assertThat(remote.controlledVerbs(HarnessId.of("nobody"))).isEmpty();
    assertThat(remote.transcript(source)).isEqualTo(SAID);
    assertThat(remote.resumeCommand(source)).isEqualTo(RESUME);
    assertThat(remote.plan(DELETE, SessionMutation.of(source)))
        .isEqualTo(local.plan(DELETE, SessionMutation.of(source)));
    assertFailsAlike(control -> control.door(HarnessId.HERMES, SessionVerb.NEW));
    assertFailsAlike(control -> control.door(HarnessId.of("nobody"), DELETE));
    assertFailsAlike(control -> control.delete(source));

    SessionRef replaced = harness.add("replaced");
    SessionPlan plan = remote.plan(DELETE, SessionMutation.of(replaced));
    harness.add(plan.row().orElseThrow());
    assertFailsAlike(
        control ->
            control.mutate(DELETE, SessionMutation.builder(replaced).expecting(plan).build()));

    harness.misbehave(DoorFault.FAILS_HALFWAY);
    assertThatThrownBy(() -> remote.delete(replaced))
        .isInstanceOfSatisfying(
            SessionControlException.class, e -> assertThat(e.effect()).isEqualTo(Effect.PARTIAL));

    remote.close();
    assertThatThrownBy(remote::harnesses).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aBatchIsJudgedAsAWholeAndShowsItsProgress() {
    SessionRef source = harness.add("source");
    SessionRef fork = harness.add("fork");
    harness.addFork(fork, source);
    SessionRef child =
        harness.add(
            SessionRow.builder(SessionRef.of(harness.id(), "child"), Instant.EPOCH)
                .parent(fork)
                .build());
    List<SessionMutation> batch = batch(source, fork, child, SessionRef.of(harness.id(), "nobody"));
    List<String> progress = new ArrayList<>();

    assertThat(remote.planAll(DELETE, batch))
        .extracting(BatchResult::value)
        .isEqualTo(local.planAll(DELETE, batch).stream().map(BatchResult::value).toList());
    List<BatchResult<SessionMutationOutcome>> results =
        remote.mutateAll(
            DELETE,
            batch,
            (result, done, total) ->
                progress.add(
                    batch.indexOf(result.mutation())
                        + ": "
                        + done
                        + "/"
                        + total
                        + " "
                        + harness.row(source).isPresent()));

    assertThat(progress)
        .containsExactly("1: 1/4 true", "2: 2/4 true", "3: 3/4 true", "0: 4/4 false");
    assertThat(results).extracting(BatchResult::mutation).isEqualTo(batch);
    assertThat(endings(results)).containsExactly("ok", "ok", "ok", "NOT_FOUND NONE");
    assertThat(remote.mutateAll(DELETE, List.of())).isEmpty();
  }

  @Test
  void anInterruptStopsABatchBeforeItsNextItem() {
    SessionRef second = harness.add("second");

    List<BatchResult<SessionMutationOutcome>> results =
        remote.mutateAll(
            DELETE,
            batch(harness.add("first"), second),
            (result, done, total) -> Thread.currentThread().interrupt());

    assertThat(Thread.interrupted()).isTrue();
    assertThat(endings(results)).containsExactly("ok", "CANCELLED NONE");
    assertThat(remote.find(second)).isPresent();
  }

  @Test
  void whatABatchCallsNotRunWasNotRunInAnotherHarnessEither() {
    SessionRef second = hermes.add("second");

    List<BatchResult<SessionMutationOutcome>> results =
        remote.mutateAll(
            DELETE,
            batch(harness.add("first"), second),
            (result, done, total) -> Thread.currentThread().interrupt());

    assertThat(Thread.interrupted()).isTrue();
    assertThat(endings(results)).containsExactly("ok", "CANCELLED NONE");
    // This waits its turn behind any change to that store which is under way.
    assertThat(local.plan(DELETE, SessionMutation.of(second)).changes()).isTrue();
  }

  @Test
  void anInterruptReachesTheDoorAndTheHostSaysWhatHappened() throws Exception {
    SessionRef ref = harness.add("target");
    harness.misbehave(DoorFault.LOSES_REPLY);
    CompletableFuture<List<Object>> ending = new CompletableFuture<>();
    Thread caller =
        new Thread(
            () ->
                ending.complete(
                    List.of(remote.archive(ref).warnings().size(), Thread.interrupted())));

    caller.start();
    Deadline deadline = Deadline.after(Duration.ofSeconds(25));
    while (!harness.row(ref).orElseThrow().archived()) {
      deadline.pause(Duration.ofMillis(10), "waiting for the door");
    }
    caller.interrupt();

    assertThat(ending.get(20, SECONDS)).containsExactly(1, true);
  }

  @Test
  void aStartedConversationIsListedOnceItHasHadATurn(@TempDir Path project) throws Exception {
    LiveConnection connection = remote.start(harness.id(), project);
    assertThat(remote.find(connection.ref())).isEmpty();

    assertThat(connection.send("é\n", Duration.ofMinutes(1))).isEqualTo("é\n");
    connection.close();

    assertThat(remote.find(connection.ref()).orElseThrow().cwd())
        .contains(project.toRealPath().toString());
    assertThatThrownBy(() -> connection.send("late", Duration.ofMinutes(1)))
        .isInstanceOf(IOException.class);
    assertThat(local.transcript(connection.ref()).messages()).hasSize(2);
    assertFailsAlike(control -> control.start(harness.id(), project.resolve("gone")));
    assertFailsAlike(control -> control.start(HarnessId.PI, project));
  }

  @Test
  void onlyAConnectionOfTheHostCanBeUsedThere() throws Exception {
    SessionRef ref = hermes.add("chat");
    SessionMutation own = SessionMutation.builder(ref).connection(new Echo(ref, calls)).build();
    LiveConnection connection = remote.connect(ref);
    SessionMutation theirs =
        SessionMutation.builder(HarnessId.HERMES).connection(connection).build();

    assertThat(connection.ref()).isEqualTo(ref);
    assertThat(connection.send("hi", Duration.ofSeconds(9))).isEqualTo("heard hi");
    assertThatThrownBy(() -> connection.send("", Duration.ofSeconds(9)))
        .isInstanceOf(TimeoutException.class);
    assertThat(remote.mutate(RESET, theirs).door()).isEqualTo(SessionDoor.live("/reset"));
    assertThatThrownBy(() -> remote.mutate(RESET, own)).hasMessageContaining("cannot travel");
    assertThat(endings(remote.mutateAll(RESET, List.of(own, theirs))))
        .containsExactly("BAD_ARGUMENT NONE", "ok");

    remote.close();
    assertThat(calls).containsOnlyOnce("disconnect");
  }
}
