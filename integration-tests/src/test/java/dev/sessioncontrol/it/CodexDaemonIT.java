package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The daemon that real Codex's terminal starts, and leaves running. */
class CodexDaemonIT {
  @AutoClose private RealCodex codex;

  @BeforeEach
  void allowTheDaemon(@TempDir Path folder) throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
    Path config = codex.home.resolve("config.toml");
    Files.writeString(
        config, Files.readString(config).replace("daemon_auto_start", "daemon_updates"));
    codex.trust(codex.lab.project);
  }

  @AfterEach
  void endTheDaemon() throws IOException {
    Lab.kill(process("daemon-updater").stream().toList());
    Lab.kill(process("daemon").stream().toList());
  }

  @Test
  void aThreadWhoseTerminalHasQuitNamesTheDaemonAndTheCommandThatFreesIt() throws Exception {
    SessionRef thread = codex.create("the quince");
    try (SessionControl control = codex.open()) {
      openAndQuit(thread);
      String daemon = "Codex's daemon (process " + process("daemon").orElseThrow().pid() + ")";

      String said = "";
      for (WhenBusy whenBusy : WhenBusy.values()) {
        SessionMutation archive = SessionMutation.builder(thread).whenBusy(whenBusy).build();
        said =
            Lab.failure(
                    Reason.IN_USE, Effect.NONE, () -> control.mutate(SessionVerb.ARCHIVE, archive))
                .getMessage();
        assertThat(said).containsOnlyOnce(daemon).doesNotContain("whenBusy", "where it runs");
      }
      codex.lab.runLine(said.substring(said.indexOf('`') + 1, said.lastIndexOf('`'))).succeeded();

      assertThat(control.archive(thread).changed()).isTrue();
    }
    assertThat(codex.ownListing(true)).containsOnlyKeys(thread);
  }

  private void openAndQuit(SessionRef thread) throws Exception {
    String resume = ShellWords.join(List.of(codex.program.toString(), "resume", "--", thread.id()));
    try (Screen screen = new Screen(codex.lab, resume + "; echo has quit; sleep 300")) {
      screen.await("the quince");
      screen.press("/quit");
      screen.await("exit Codex");
      screen.press("Enter");
      screen.await("has quit");
    }
  }

  private Optional<ProcessHandle> process(String name) throws IOException {
    Path note = codex.home.resolve("app-server-daemon/" + name + ".pid");
    return Files.exists(note)
        ? ProcessHandle.of(Lab.parse(Files.readString(note)).path("pid").asLong())
        : Optional.empty();
  }
}
