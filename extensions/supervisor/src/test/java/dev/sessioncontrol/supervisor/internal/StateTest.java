package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.sqlite.SQLiteConfig;

class StateTest extends OnFakeMachine {
  /** Registers sessions without end, and prints the id of each. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) {
      try (Supervisor supervisor =
          Supervisor.builder(Map.of()).stateFolder(Path.of(args[0])).build()) {
        while (!System.out.checkError()) {
          System.out.println(supervisor.register(Registration.builder("demo").build()).id());
        }
      }
    }
  }

  private void sql(String statement) throws SQLException {
    try (Connection connection =
            new SQLiteConfig().createConnection("jdbc:sqlite:" + state.resolve("registry.db"));
        Statement runner = connection.createStatement()) {
      runner.execute(statement);
    }
  }

  @Test
  void everyFieldSurvivesARestart() {
    UUID id =
        supervisor
            .register(Registration.builder("démo").projectPath(folder).cwd(folder).build())
            .id();
    HookEvent event = supervisor.ingest(id, HookType.SUBAGENT_START, "{}");
    SupervisedSession session = supervisor.pause(id, "日本語");

    restart();

    assertThat(supervisor.list()).containsExactly(session);
    assertThat(supervisor.events(0)).containsExactly(event);
    assertThat(supervisor.delete(id)).as("its pane is still known").isTrue();
  }

  @Test
  void whatAKilledProcessHadConfirmedIsThere() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            Writer.class.getName(),
            state.toString());
    builder.environment().clear();
    Process writer = builder.start();
    List<String> confirmed;
    try {
      confirmed = writer.inputReader(UTF_8).lines().limit(10).toList();
    } finally {
      writer.destroyForcibly().waitFor();
    }

    assertThat(confirmed).hasSize(10);
    assertThat(supervisor.list().stream().map(session -> session.id().toString()))
        .containsAll(confirmed);
    assertThat(supervisor.resolve(register("later").name())).isNotNull();
  }

  @Test
  void severalSupervisorsShareOneRegistry() {
    machine.run(30, 1, "/usr/bin/claude");

    List<CompletableFuture<Void>> others =
        Stream.generate(
                () ->
                    CompletableFuture.runAsync(
                        () -> {
                          try (Supervisor other = supervisor(state, machine)) {
                            other.register(Registration.builder("demo").build());
                            other.discover();
                          }
                        },
                        task -> new Thread(task).start()))
            .limit(6)
            .toList();
    others.forEach(CompletableFuture::join);

    assertThat(supervisor.list()).hasSize(6 + 1);
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAsItIs() throws Exception {
    register("agent");
    sql("PRAGMA user_version = 2");
    String before = everythingStored();

    assertThat(failure(Reason.STORE_UNREADABLE, () -> register("other")))
        .hasMessageContainingAll("format 2", "Upgrade");
    failure(Reason.STORE_UNREADABLE, supervisor::listen);
    assertThat(everythingStored()).isEqualTo(before);
  }

  @Test
  void aForeignOrDamagedFileIsNamedAndNeverTakenForAnEmptyRegistry() throws Exception {
    Files.createDirectory(state);
    sql("CREATE TABLE theirs (x)");
    assertThat(failure(Reason.STORE_UNREADABLE, supervisor::list))
        .hasMessageContaining("another program's");

    Files.writeString(state.resolve("registry.db"), "not a database ".repeat(100));
    assertThat(failure(Reason.STORE_UNREADABLE, supervisor::list))
        .hasMessageContaining("registry.db");
    assertThat(state.resolve("registry.db")).content().startsWith("not a database");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
  void theFolderComesFromTheEnvironmentAndIsPrivate() throws IOException {
    Path expected = folder.resolve("a?b/.local/state/session-control/supervisor");
    try (Supervisor other =
        Supervisor.builder(Map.of("HOME", folder.resolve("a?b").toString(), "XDG_STATE_HOME", " "))
            .build()) {
      assertThat(expected).doesNotExist();
      assertThat(other.list()).isEmpty();
    }

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(expected)))
        .isEqualTo("rwx------");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(expected.resolve("registry.db"))))
        .isEqualTo("rw-------");
    failure(Reason.BAD_ARGUMENT, () -> Supervisor.builder(Map.of()).build());
  }
}
