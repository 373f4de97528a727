package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A supervisor with a real registry and a fake tmux. */
abstract class OnFakeMachine {
  /** A program that is there. The fake tmux never starts it. */
  static final Path AGENT =
      OS.WINDOWS.isCurrentOs()
          ? Path.of(System.getProperty("java.home"), "bin", "java.exe")
          : Path.of("/bin/sh");

  final FakeMachine machine = new FakeMachine();
  final Map<String, String> environment = new HashMap<>(Map.of("HOME", "/home/made-up"));

  @TempDir Path folder;
  Path state;
  Supervisor supervisor;

  @BeforeEach
  void open() throws IOException {
    folder = folder.toRealPath();
    state = folder.resolve("state");
    supervisor = supervisor(state, machine);
  }

  @AfterEach
  void close() {
    supervisor.close();
  }

  Supervisor supervisor(Path stateFolder, FakeMachine on) {
    Map<HarnessId, Path> programs = Map.of(HarnessId.CLAUDE_CODE, AGENT, HarnessId.OPENCODE, AGENT);
    return new DefaultSupervisor(
        new Settings(
            Map.copyOf(environment), stateFolder, null, null, programs, Duration.ofSeconds(60)),
        on,
        on,
        Duration.ZERO,
        Duration.ofMillis(100));
  }

  void restart() {
    supervisor.close();
    supervisor = supervisor(state, machine);
  }

  SupervisedSession register(String name) {
    return supervisor.register(Registration.builder("demo").name(name).build());
  }

  SupervisedSession launch(String name) {
    return supervisor.register(Registration.builder("demo").name(name).cwd(folder).build());
  }

  /** Returns the bytes of every file in the state folder, as text. */
  String everythingStored() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(file).append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return all.toString();
  }

  static SessionControlException failure(Reason reason, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
    return error;
  }
}
