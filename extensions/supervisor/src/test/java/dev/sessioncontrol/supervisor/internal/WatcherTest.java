package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The script that reads a tmux pane's output, on the machine's own sh. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the watcher is a script for sh")
class WatcherTest {
  private Path lease;
  private Process watcher;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    lease = Files.createFile(folder.resolve("lease"));
    ProcessBuilder builder =
        new ProcessBuilder(
            "/bin/sh",
            new SupervisorFolder(folder).script("watch.sh").toString(),
            lease.toString());
    builder.environment().clear();
    watcher = builder.start();
  }

  @AfterEach
  void stop() throws IOException, InterruptedException {
    watcher.getOutputStream().close();
    watcher.waitFor();
  }

  private void print(String output) throws IOException, InterruptedException {
    watcher.getOutputStream().write(output.getBytes(UTF_8));
    watcher.getOutputStream().flush();
    // So that each piece is likely to be read by itself. Nothing fails if it is not.
    Thread.sleep(30);
  }

  @Test
  void seesAMarkThatComesOneByteAtATimeWithNoLineEnd() throws Exception {
    for (char next : "é\u001b\u001b]133;D".toCharArray()) {
      print(String.valueOf(next));
    }

    watcher.waitFor();
    assertThat(lease).doesNotExist();
  }

  @Test
  void takesNothingElseForTheMarkOrForTheEnd() throws Exception {
    for (String output :
        List.of(
            "\u001b]133;A\u0007",
            "]133;D;0",
            "\u001b]133\n",
            ";D",
            "\0",
            "\n",
            "0+0 records in\n",
            "*?[")) {
      print(output);
    }
    // More than a pipe holds, so all of the above has been read when this returns.
    print("filler\n".repeat(40_000));
    assertThat(lease).exists();

    watcher.getOutputStream().close();
    watcher.waitFor();
    assertThat(lease).doesNotExist();
  }
}
