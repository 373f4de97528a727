package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.spi.Deadline;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ProcessIdentityTest {
  @AutoClose private final ChildProcesses processes = new ChildProcesses();
  @TempDir Path folder;

  private ChildProcess start(String script) {
    return processes.start(Shell.script(folder, script), () -> false);
  }

  /** Returns the processes whose ids a script prints on its first line. */
  private static List<ProcessIdentity> printedBy(ChildProcess script) throws IOException {
    String line = new BufferedReader(new InputStreamReader(script.stdout(), UTF_8)).readLine();
    return Stream.of(line.split(" ")).map(Long::parseLong).map(ProcessIdentity::of).toList();
  }

  private static void awaitEnd(ProcessIdentity process) {
    Deadline deadline = Shell.patient();
    while (process.isAlive()) {
      deadline.pause(Duration.ofMillis(10), "waiting for the process to end");
    }
  }

  @Test
  void aProcessThatIgnoresTheSignalIsKilledWithItsChild() throws IOException {
    ChildProcess script = start("trap '' TERM; sleep 100 & echo $$ $!; wait");
    List<ProcessIdentity> parentAndChild = printedBy(script);
    ProcessIdentity child = parentAndChild.get(1);
    assertThat(child.isAlive()).isTrue();

    parentAndChild.get(0).end(Duration.ofMillis(50), Shell.patient());

    assertThat(script.awaitExit(Duration.ofSeconds(60))).isTrue();
    assertThat(script.exitCode()).isEqualTo(137);
    assertThat(child.isAlive()).isFalse();
  }

  @Test
  void aProcessThatNobodyHasReapedIsGone() throws IOException {
    ProcessIdentity child = printedBy(start("sleep 100 & echo $!; exec sleep 100")).get(0);
    assertThat(child.isAlive()).isTrue();

    child.abandon();

    awaitEnd(child);
  }

  @Test
  void aDetachedCommandReadsNoInputAndAddsAllItsOutputToItsLog() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "earlier\n");

    ProcessIdentity detached =
        Shell.script(folder, "cat; echo $$; echo error >&2").startDetached(log);

    awaitEnd(detached);
    assertThat(log).hasContent("earlier\n" + detached.pid() + "\nerror\n");
  }
}
