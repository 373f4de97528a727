package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The locks of the state folder, against real processes. */
class StateLockTest {
  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  /** Prints whether the lock was free, and holds it until its input ends. */
  static final class Holder {
    public static void main(String[] args) throws IOException {
      try (FileChannel lock =
          FileChannel.open(Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        System.out.println(lock.tryLock() != null);
        System.in.readAllBytes();
      }
    }

    private Holder() {}
  }

  @AfterEach
  void endWhatWasStarted() {
    started.forEach(Process::destroyForcibly);
  }

  private Process start(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    try {
      Process process = builder.start();
      started.add(process);
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Process holder() {
    return start(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            "target/test-classes",
            Holder.class.getName(),
            folder.resolve("a.lock").toString()));
  }

  private static String firstLine(Process process) {
    return process.inputReader(UTF_8).lines().findFirst().orElseThrow();
  }

  private String locked(String name, long millis, Supplier<String> work) {
    return new RunFiles(folder)
        .locked(folder.resolve(name), Deadline.after(Duration.ofMillis(millis)), work);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2147483646", "abc", "0", "-1", "1"})
  void aLockFileThatNobodyHoldsIsFreeWhateverItSays(String left) throws IOException {
    Files.writeString(folder.resolve("a.lock"), left);
    assertThat(locked("a.lock", 1, () -> "done")).isEqualTo("done");
  }

  @Test
  void aLiveHolderKeepsTheLockAndADeadOneDoesNot() throws Exception {
    Process holder = holder();
    assertThat(firstLine(holder)).isEqualTo("true");
    assertThat(failure(Reason.TIMED_OUT, Effect.NONE, () -> locked("a.lock", 50, () -> "done")))
        .hasMessageContaining("a.lock");
    assertThat(locked("b.lock", 1, () -> "done")).isEqualTo("done");
    holder.destroyForcibly().waitFor();
    assertThat(locked("a.lock", 1, () -> "done")).isEqualTo("done");
  }

  @Test
  void aWaiterThatGivesUpDoesNotDropItsOwnProcesssLock() {
    String freeForOthers =
        locked(
            "a.lock",
            1,
            () -> {
              failure(Reason.TIMED_OUT, Effect.NONE, () -> locked("a.lock", 50, () -> "done"));
              return firstLine(holder());
            });
    assertThat(freeForOthers).isEqualTo("false");
  }
}
