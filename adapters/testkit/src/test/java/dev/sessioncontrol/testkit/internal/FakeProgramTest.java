package dev.sessioncontrol.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class FakeProgramTest {
  private static final String AWKWARD = " it's \"é\" 日本 $(x) %s \\n \\0 *";

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();
  private final CountDownLatch mayStep = new CountDownLatch(1);
  private final CountDownLatch stepped = new CountDownLatch(1);

  @AfterEach
  void killAll() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void everythingIsRelayedAsItIs() throws Exception {
    try (FakeProgram program =
        install(
            run -> {
              run.serve(line -> "<" + line + ">");
              run.fail(3, AWKWARD);
            })) {
      Process process = start(program.path().toString(), "", AWKWARD, "two\nlines");
      process.getOutputStream().write((AWKWARD + "\n\n").getBytes(UTF_8));
      process.getOutputStream().close();

      assertThat(process.inputReader(UTF_8).lines()).containsExactly("<" + AWKWARD + ">", "<>");
      assertThat(process.errorReader(UTF_8).lines()).containsExactly(AWKWARD);
      assertThat(process.waitFor()).isEqualTo(3);
      FakeRun run = program.runs().get(0);
      assertThat(run.arguments()).containsExactly("", AWKWARD, "two\nlines");
      assertThat(run.environment()).containsEntry("VALUE", "=" + AWKWARD).doesNotContainKey("HOME");
      assertThat(run.folder()).isEqualTo(folder.toRealPath());
    }
  }

  @Test
  void aPausedProcessTakesNoStepUntilItGoesOn() throws Exception {
    try (FakeProgram program = install(this::stepWhenAllowed)) {
      Process process = startReady(program);
      signal("STOP", process);
      mayStep.countDown();

      assertThat(stepped.await(200, TimeUnit.MILLISECONDS)).isFalse();
      signal("CONT", process);
      assertThat(process.waitFor()).isZero();
      assertThat(stepped.getCount()).isZero();
    }
  }

  @Test
  void aKilledProcessTakesNoStep() throws Exception {
    CountDownLatch over = new CountDownLatch(1);
    try (FakeProgram program =
        install(
            run -> {
              try {
                stepWhenAllowed(run);
              } finally {
                over.countDown();
              }
            })) {
      startReady(program).destroyForcibly().waitFor();
      mayStep.countDown();

      over.await();
      assertThat(stepped.getCount()).isOne();
    }
  }

  @Test
  void theChildOfALauncherIsStillThereWhenOnlyTheLauncherIsKilled() throws Exception {
    try (FakeProgram program =
        install(
            run -> {
              run.moveToAChild();
              run.print("ready");
              run.hang();
            })) {
      startReady(program).destroyForcibly().waitFor();

      List<ProcessHandle> left = program.processes();
      left.forEach(ProcessHandle::destroyForcibly);
      assertThat(left).hasSize(1);
    }
  }

  @Test
  void aBehaviourThatThrowsFailsTheTest() throws Exception {
    FakeProgram program =
        install(
            run -> {
              throw new IOException("a bug in the fake");
            });

    assertThat(start(program.path().toString()).waitFor()).isNotZero();
    assertThatThrownBy(program::close).hasRootCauseMessage("a bug in the fake");
  }

  private void stepWhenAllowed(FakeRun run) throws Exception {
    run.print("ready");
    mayStep.await();
    run.step(stepped::countDown);
  }

  private FakeProgram install(FakeProgram.Behaviour behaviour) throws IOException {
    return new FakeProgram(folder.resolve("my bin/program"), "1.0", behaviour);
  }

  private Process startReady(FakeProgram program) throws IOException {
    Process process = start(program.path().toString());
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
    return process;
  }

  private void signal(String name, Process process) throws Exception {
    assertThat(start("/bin/sh", "-c", "kill -s " + name + " " + process.pid()).waitFor()).isZero();
  }

  private Process start(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().put("VALUE", "=" + AWKWARD);
    Process process = builder.start();
    started.add(process);
    return process;
  }
}
