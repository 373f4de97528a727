package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What is made of answers that Linux's own {@code ps} and {@code lsof} do not give at will. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "ps and lsof are not used on Windows")
class ToolAnswersTest {
  @TempDir Path folder;
  private Path file;
  private int owner;

  @BeforeEach
  void makeTheFile() throws IOException {
    file = Files.createFile(folder.resolve("lock"));
    owner = (Integer) Files.getAttribute(file, "unix:uid");
  }

  private ToolTable answering(String script, Duration patience) throws IOException {
    Path program = Files.createTempFile(folder, "tool", "");
    Files.writeString(program, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    return new ToolTable(program, program, patience);
  }

  private ToolTable answering(String script) throws IOException {
    return answering(script, Duration.ofSeconds(60));
  }

  /** Returns a table whose lsof sees this process as a user's, and does the rest by a script. */
  private ToolTable asUser(int user, String script) throws IOException {
    return answering(
        "case $* in *cwd*) printf 'p1\\nu" + user + "\\nfcwd\\n'; exit;; esac; " + script);
  }

  private void assertTellsNothing(ToolTable table) {
    assertThat(table.holders(file)).isEmpty();
    assertThat(table.isZombie(1)).isFalse();
    assertThat(table.name(1)).isEmpty();
    assertThat(table.folder(1)).isEmpty();
    assertThat(table.group(1)).isEmpty();
  }

  @Test
  void programsThatAreMissingBlindOrStuckTellNothing() throws IOException {
    Path gone = folder.resolve("gone");

    assertTellsNothing(new ToolTable(null, null, Duration.ofSeconds(60)));
    assertTellsNothing(new ToolTable(gone, gone, Duration.ofSeconds(60)));
    assertTellsNothing(answering("exit 1"));
    assertTellsNothing(answering("exec /bin/sleep 100", Duration.ofMillis(20)));
  }

  @Test
  void onlyAQuietEndMeansThatNobodyHasTheFile() throws IOException {
    assertThat(asUser(owner, "exit 1").holders(file)).contains(Set.of());

    for (String failure :
        List.of("echo 'status error' >&2; exit 1", "exit 2", "kill -9 $$", "echo 7; echo usage")) {
      assertThat(asUser(owner, failure).holders(file)).as(failure).isEmpty();
    }
  }

  @Test
  void onlyRootCanTellWhoHasAnotherUsersFile() throws IOException {
    assertThat(asUser(owner + 1, "exit 1").holders(file)).isEmpty();
    assertThat(asUser(0, "echo 7; echo 8").holders(file)).contains(Set.of(7L, 8L));
  }

  @Test
  void aNameIsTheEndOfThePathThatMacOsPrints() throws IOException {
    ToolTable table =
        answering("printf '    1 /sbin/launchd\\n  20 /My Apps/an agent\\n300 kimi-code   \\n'");

    assertThat(table.name(1)).contains("launchd");
    assertThat(table.name(20)).contains("an agent");
    assertThat(table.name(300)).contains("kimi-code");
  }

  @Test
  void aFolderIsReadWithPlainBackslashesButNotFromAnExcuse() throws IOException {
    Path odd = Files.createDirectory(folder.resolve("a\\new"));

    assertThat(answering("printf '%s\\n' p1 fcwd 'n" + odd + "'").folder(1))
        .contains(odd.toString());
    assertThat(answering("echo 'ncwd|rtd info error: Operation not permitted'").folder(1))
        .isEmpty();
  }
}
