package dev.sessioncontrol.support.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.fixtures.Steps;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Halfway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A change that was sent may finish, and a child is out of reach of our terminal. */
class SentChangeTest {
  private static final Steps HALF = Steps.NONE.touch("begun").await("go").touch("finished");

  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private boolean has(String name) {
    return Files.exists(folder.resolve(name));
  }

  private boolean halfway() {
    return has("begun") && !has("finished");
  }

  /** Lets the door go on only once it has been found halfway, which is past its grace. */
  private boolean halfwayAndLetGo() {
    boolean halfway = halfway();
    try {
      Files.writeString(folder.resolve("go"), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return halfway;
  }

  private static void await(BooleanSupplier condition) {
    Deadline deadline = Shell.patient();
    while (!condition.getAsBoolean()) {
      deadline.pause(Duration.ofMillis(10), "waiting for a condition");
    }
  }

  private Receipt interruptedAfter(String file, Supplier<Receipt> change) throws Exception {
    FutureTask<Receipt> task = new FutureTask<>(change::get);
    Thread caller = new Thread(task);
    caller.start();
    await(() -> has(file));
    caller.interrupt();
    return task.get();
  }

  private Receipt change(Command command, BooleanSupplier halfway) {
    return children.change(command, exit -> Receipt.ok(), halfway, Shell.patient());
  }

  private static boolean runs(long pid) {
    return RunningProcess.of(pid).isPresent();
  }

  @Test
  void aCommandThatIsHalfwayFinishesDespiteAnInterrupt() throws Exception {
    Receipt receipt =
        interruptedAfter("begun", () -> change(HALF.in(folder), this::halfwayAndLetGo));

    assertThat(receipt.status()).isEqualTo(Receipt.Status.OK);
    assertThat(has("finished")).isTrue();
  }

  @Test
  void closingWaitsForACommandThatIsHalfway() throws Exception {
    FutureTask<Receipt> task =
        new FutureTask<>(() -> change(HALF.in(folder), this::halfwayAndLetGo));
    new Thread(task).start();
    await(() -> has("begun"));

    children.close();

    assertThat(has("finished")).isTrue();
    assertThat(task.get().status()).isEqualTo(Receipt.Status.OK);
  }

  @Test
  void aServerThatIsHalfwayStillAnswers() throws Exception {
    ChildProcess child =
        children.start(
            Steps.NONE.read().then(HALF).print("{\"id\":1,\"result\":{}}").read().in(folder),
            () -> false);
    try (ChildRpc rpc = new ChildRpc(child, RpcHandler.NONE)) {
      Receipt receipt =
          interruptedAfter(
              "begun",
              () ->
                  rpc.change(
                              () -> rpc.request("change", Json.object()),
                              this::halfwayAndLetGo,
                              "waiting",
                              stderr -> stderr,
                              Shell.patient())
                          .has("result")
                      ? Receipt.ok()
                      : null);

      assertThat(receipt).isNotNull();
      assertThat(has("finished")).isTrue();
    }
  }

  @Test
  void aChangeThatGivesUpDoesNotEndAServerThatIsHalfwayThroughAnother() throws Exception {
    Steps answersOnlyTheFirst =
        Steps.NONE.read().touch("begun").read().touch("sent").then(HALF).print("{\"id\":1}").read();
    ChildProcess child = children.start(answersOnlyTheFirst.in(folder), () -> false);
    try (ChildRpc rpc = new ChildRpc(child, RpcHandler.NONE)) {
      Function<BooleanSupplier, JsonNode> change =
          halfway ->
              rpc.change(
                  () -> rpc.request("change", Json.object()),
                  halfway,
                  "waiting",
                  stderr -> stderr,
                  Shell.patient());
      FutureTask<JsonNode> first = new FutureTask<>(() -> change.apply(this::halfwayAndLetGo));
      new Thread(first).start();
      await(() -> has("begun"));

      assertThatThrownBy(
              () ->
                  interruptedAfter(
                      "sent",
                      () ->
                          Receipt.refused(
                              Reason.DOOR_FAILED, change.apply(() -> false).toString())))
          .hasMessageContaining("Interrupted");

      assertThat(first.get().path("id").asInt()).isEqualTo(1);
      assertThat(has("finished")).isTrue();
      assertThat(child.wasStopped()).isTrue();
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "its server needs the jobs of sh")
  void aServerThatStaysHalfwayKeepsItsInputAndItsLifeUntilItHasAnswered() throws Exception {
    String quitsAtTheEndOfItsInput =
        "read request; (touch begun; while [ ! -e go ]; do sleep 0.02; done; touch finished;"
            + " echo '{\"id\":1}') & read end; kill $!";
    ChildProcess child;
    try (ChildProcesses impatient = new ChildProcesses(Duration.ZERO)) {
      child = impatient.start(Shell.script(folder, quitsAtTheEndOfItsInput), () -> false);
      try (ChildRpc rpc = new ChildRpc(child, RpcHandler.NONE)) {
        Supplier<Receipt> change =
            () ->
                Receipt.lost(
                    assertThrows(
                        SessionControlException.class,
                        () ->
                            rpc.change(
                                () -> rpc.request("change", Json.object()),
                                this::halfway,
                                "waiting",
                                stderr -> stderr,
                                Shell.patient())));
        assertThat(interruptedAfter("begun", change).message())
            .endsWith(ChildProcess.LEFT_TO_FINISH);
      }
    }

    assertThat(child.awaitExit(Duration.ofMillis(200))).isFalse();
    Files.createFile(folder.resolve("go"));
    assertThat(child.awaitExit(Duration.ofMinutes(1))).isTrue();
    assertThat(has("finished")).isTrue();
  }

  @Test
  void aLaterChangeDoesNotEndAServerThatWasLeftHalfwayThroughAnEarlierOne() throws Exception {
    try (ChildProcesses impatient = new ChildProcesses(Duration.ZERO)) {
      ChildProcess child = impatient.start(HALF.in(folder), () -> false);
      await(() -> has("begun"));
      child.expectAnswer(() -> false, this::halfway);
      child.settle();

      child.expectAnswer(() -> false, () -> false);
      child.settle();

      Files.createFile(folder.resolve("go"));
      assertThat(child.awaitExit(Duration.ofMinutes(1))).isTrue();
      assertThat(has("finished")).isTrue();
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Windows cannot pause a process")
  void aCommandCannotBeginItsWriteBetweenTheLookAndItsEnd() throws Exception {
    String script =
        "echo $$ > pid; mv pid ready; while [ ! -e go ]; do sleep 0.01; done; touch begun; sleep"
            + " 600";
    BooleanSupplier slowLook =
        () -> {
          boolean halfway = halfwayAndLetGo();
          Deadline.after(Duration.ofMinutes(1)).pause(Duration.ofMillis(300), "looking");
          return halfway;
        };

    Receipt receipt =
        interruptedAfter("ready", () -> change(Shell.script(folder, script), slowLook));

    assertThat(receipt.reason()).isEqualTo(Reason.CANCELLED);
    assertThat(has("begun")).isFalse();
    assertThat(runs(Long.parseLong(Files.readString(folder.resolve("ready")).strip()))).isFalse();
  }

  @Test
  void aSecondInterruptDoesNotMakeAnUntouchedStoreLookHalfway() {
    Snapshot untouched = Snapshot.builder(Proof.Source.STORE).build();
    Attempt attempt =
        new Attempt() {
          @Override
          public String lockKey() {
            return "";
          }

          @Override
          public String ran() {
            return "";
          }

          @Override
          public Snapshot before(Deadline deadline) {
            return untouched;
          }

          @Override
          public Receipt act(Snapshot before, Deadline deadline) {
            return Receipt.ok();
          }

          @Override
          public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
            deadline.check("looking");
            return untouched;
          }
        };

    Thread.currentThread().interrupt();
    boolean halfway = Halfway.of(SessionVerb.DELETE, attempt, untouched).getAsBoolean();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(halfway).isFalse();
  }

  @Test
  @EnabledOnOs(
      value = OS.LINUX,
      disabledReason = "it reads /proc, and Windows has no process groups")
  void aServerAndItsChildrenEndWhenThePipeFromThisJvmCloses() {
    ChildProcess server =
        children.startServer(Shell.script(folder, "sleep 600 & touch ready; wait"));
    await(() -> has("ready"));
    List<Long> family = List.copyOf(children.pids());

    server.closeStdin();

    assertThat(family).hasSizeGreaterThan(2);
    await(() -> family.stream().noneMatch(SentChangeTest::runs));
  }
}
