package dev.sessioncontrol.idehost;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Creates, uses and closes a control again and again, as an IDE does with its projects. */
@Tag("stress")
class LeakTest {
  private static final int ROUNDS = 200;

  /** Knows its version, and as a server refuses whatever it is asked after the handshake. */
  private static final String CODEX =
      """
      #!/bin/sh
      case $1 in --version|--help) echo codex-cli 0.177.3; exit;; esac
      read -r greeting; echo '{"id":1,"result":{}}'
      read -r greeted; read -r request; echo '{"id":2,"error":{"message":"not today"}}'
      read -r nothing
      """;

  @TempDir Path home;
  @AutoClose private final StubServer server = new StubServer();

  LeakTest() throws IOException {}

  @BeforeEach
  void install() throws IOException {
    Path codex = Files.writeString(home.resolve("codex"), CODEX);
    Files.setPosixFilePermissions(codex, PosixFilePermissions.fromString("rwx------"));
    Files.writeString(home.resolve("port"), Integer.toString(server.port()));
  }

  @Test
  void sqliteHttpChildrenAndAWatchLeaveNothing() throws Exception {
    Leftovers.assertCollected(afterRounds("Round"));
  }

  @Test
  void webSocketsLeaveNothing() throws Exception {
    Leftovers.assertCollected(afterRounds("SocketRound"));
  }

  private WeakReference<ClassLoader> afterRounds(String round) throws Exception {
    return Host.withPlugin(
        plugin -> {
          Leftovers leftovers = new Leftovers();
          plugin.run("DemoHome", home);
          // The first opens jars and random devices, which stay open.
          plugin.run(round, home);
          long openFiles = Leftovers.openFiles();

          for (int i = 0; i < ROUNDS; i++) {
            plugin.run(round, home);
          }

          assertThat(server.connections()).isGreaterThan(ROUNDS);
          assertThat(Leftovers.children()).isEmpty();
          Screen.eventually(
              () -> {
                assertThat(leftovers.threads()).isEmpty();
                return assertThat(Leftovers.openFiles()).isLessThanOrEqualTo(openFiles);
              });
          plugin.newToolWindow().dispose();
        });
  }
}
