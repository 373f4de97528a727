package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.fixtures.Steps;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessesTest {
  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  private ChildProcesses.Exit run(String script) {
    return children.run(Shell.script(folder, script), Shell.patient());
  }

  private ChildProcesses.Exit run(Steps steps) {
    return children.run(steps.in(folder), Shell.patient());
  }

  private void awaitFile(String name) {
    Deadline deadline = Shell.patient();
    while (!Files.exists(folder.resolve(name))) {
      deadline.pause(Duration.ofMillis(10), "waiting for " + name);
    }
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "WindowsChildrenTest has the counterpart of this POSIX rule")
  void aChildGetsOnlyTheGivenEnvironmentAndAClosedInput() throws Exception {
    ChildProcesses.Exit exit =
        run("cat; echo \"$ONLY:$HOME:$LC_ALL:$PATH\"; echo oops >&2; exit 3");

    assertThat(exit).isEqualTo(new ChildProcesses.Exit(3, "this:::/usr/bin:/bin:/bin\n", "oops\n"));
  }

  @Test
  void aFloodIsDrainedAndBounded() throws Exception {
    ChildProcesses.Exit exit = run(Steps.NONE.printZeros(20_000_000).complainZeros(20_000_000));

    assertThat(List.of(exit.stdout().length(), exit.stderr().length())).containsOnly(64 * 1024);
  }

  @Test
  void bothEndsOfALongOutputAreKept() {
    assertThat(run(Steps.NONE.complain("first").countTo(200_000).complain("last")).stderr())
        .startsWith("first\n1\n")
        .endsWith("\n200000\nlast\n")
        .hasSize(Capture.USUAL_LIMIT);
  }

  @Test
  void inputLargerThanAPipeComesBackWholeUpToTheLimit() {
    String text = "é日".repeat(100_000);
    byte[] input = text.getBytes(UTF_8);
    Command cat = Steps.NONE.echoInput().in(folder);

    assertThat(children.run(cat, input, input.length, Shell.patient()).stdout()).isEqualTo(text);
    assertThatThrownBy(() -> children.run(cat, input, input.length - 2, Shell.patient()))
        .hasMessageContaining("over 499998 bytes");
  }

  @Test
  void aChildThatReadsNoInputStillEndsWithItsDeadline() {
    Command deaf = Steps.NONE.hang().in(folder);

    assertThatThrownBy(
            () ->
                children.run(deaf, new byte[1 << 20], 100, Deadline.after(Duration.ofMillis(100))))
        .hasMessageStartingWith("Timed out");
    assertThat(children.pids()).isEmpty();
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "WindowsChildrenTest has the counterpart of this POSIX rule")
  void aPathIsLeftAsItIsOnRequest() {
    assertThat(
            children
                .run(Shell.script(folder, "echo $PATH").withPathAsGiven(), Shell.patient())
                .stdout())
        .isEqualTo("/usr/bin:/bin\n");
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "WindowsChildrenTest has the counterpart of this POSIX rule")
  void stoppingEndsDescendantsThatIgnoreThePoliteSignal() throws Exception {
    ChildProcess child =
        children.start(
            Shell.script(folder, "trap '' TERM; sleep 600 & touch ready; wait"), () -> false);
    awaitFile("ready");
    List<ProcessHandle> family = child.family().toList();

    assertThat(child.stop()).isTrue();

    assertThat(family).hasSizeGreaterThan(1).noneMatch(RunningProcess::runs);
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "its launcher needs the jobs of sh")
  void theProgramsBehindALauncherHaveEndedWhenItHas() throws Exception {
    String script =
        "trap '' TERM; for i in $(seq 30); do sleep 600 & done; trap - TERM; touch ready; wait";
    ChildProcess launcher = children.start(Shell.script(folder, script), () -> false);
    awaitFile("ready");
    List<ProcessHandle> family = launcher.family().toList();

    launcher.stop();

    assertThat(family).hasSizeGreaterThan(30).noneMatch(RunningProcess::runs);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "its child needs the jobs of sh")
  void whatADismissedChildLeavesToWriteIsWaitedFor() throws Exception {
    String script =
        "(until [ -e left ]; do sleep 0.02; done; sleep 0.2; : > written) &"
            + " : > ready; read -r line; : > left";
    ChildProcess child = children.start(Shell.script(folder, script), () -> false);
    awaitFile("ready");

    child.dismiss(() -> hangUpAndAwaitExit(child));

    assertThat(folder.resolve("written")).exists();
  }

  @Test
  void aDaemonThatADismissedChildLeavesIsNotEnded() {
    ChildProcess child =
        children.start(Steps.NONE.spawn().touch("ready").read().in(folder), () -> false);
    awaitFile("ready");
    List<ProcessHandle> family = child.family().toList();
    try {
      child.dismiss(() -> hangUpAndAwaitExit(child));

      assertThat(family).anyMatch(RunningProcess::runs);
    } finally {
      family.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Waits here, since on a busy machine a child may miss its second. */
  private static void hangUpAndAwaitExit(ChildProcess child) {
    child.closeStdin();
    assertThat(child.awaitExit(Shell.patient().remaining())).isTrue();
  }

  @Test
  void aChildThatMustBeSparedOutlivesItsDeadlineAndTheClose() throws IOException {
    Command waiting = Steps.NONE.await("go").touch("finished").in(folder);

    Receipt receipt =
        children.change(
            waiting,
            exit -> Receipt.ok(),
            () -> false,
            () -> true,
            Deadline.after(Duration.ofMillis(500)));
    children.close();

    assertThat(receipt.message()).contains("left to finish");
    assertThat(receipt.reason()).isEqualTo(Reason.TIMED_OUT);
    Files.createFile(folder.resolve("go"));
    awaitFile("finished");
  }

  @Test
  void closingCancelsARunningCommand() throws Exception {
    FutureTask<SessionControlException> running =
        new FutureTask<>(
            () ->
                assertThrows(
                    SessionControlException.class, () -> run(Steps.NONE.touch("ready").hang())));
    new Thread(running).start();
    awaitFile("ready");

    children.close();

    assertThat(running.get().reason()).isEqualTo(Reason.CANCELLED);
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "WindowsChildrenTest has the counterpart of this POSIX rule")
  void quotedWordsComeBackFromAShellUnchanged() throws Exception {
    Random random = new Random(11);
    int[] alphabet = "a=-~ '\"\\$`!*?#;&|<>(){}[]\n\té日".codePoints().toArray();
    List<String> words =
        IntStream.range(0, 300)
            .mapToObj(
                n ->
                    random
                        .ints(random.nextInt(8), 0, alphabet.length)
                        .mapToObj(i -> Character.toString(alphabet[i]))
                        .collect(joining()))
            .toList();

    assertThat(run("printf '%s\\0' " + ShellWords.join(words)).stdout())
        .isEqualTo(String.join("\0", words) + "\0");
  }

  @Test
  void aCrashOnWindowsCountsAsAKill() {
    assertThat(Stream.of(0, 1, 128, 0xC0000005, 0xC0000409, 0x40010004))
        .map(code -> new ChildProcesses.Exit(code, "", "").wasKilled())
        .containsExactly(false, false, false, true, true, true);
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "WindowsChildrenTest has the counterpart of this POSIX rule")
  void aCommandThatWasKilledHasNotRefused() {
    Function<ChildProcesses.Exit, Receipt> failed =
        exit -> Receipt.refused(Reason.DOOR_FAILED, "exit " + exit.code());

    assertThat(Stream.of("exit 1", "kill -KILL $$"))
        .map(
            script ->
                children.change(Shell.script(folder, script), failed, () -> false, Shell.patient()))
        .map(Receipt::toString)
        .containsExactly("REFUSED DOOR_FAILED: exit 1", "LOST DOOR_FAILED: exit 137");
  }
}
