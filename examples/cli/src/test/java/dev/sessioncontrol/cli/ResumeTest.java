package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choosing what to resume, where, and with which further words. */
class ResumeTest extends OnMemoryHarnesses {
  @TempDir Path folder;

  @BeforeEach
  void talkInTheFolder() {
    // On Windows too, the line is then for a POSIX shell.
    environment.put("SHELL", "/bin/sh");
    here("a1", "Fix the login", 2);
    here("b2", "Déjà vu in 日本", 3);
    here("c3", "Fix the logout", 4);
  }

  private void here(String id, String title, int daysAgo) {
    codex.add(
        SessionRow.builder(
                SessionRef.of(codex.id(), id), Instant.now().minus(Duration.ofDays(daysAgo)))
            .title(title)
            .cwd(folder.toString())
            .build());
  }

  private int choose() {
    return run("resume", "--cwd", folder.toString(), "--print");
  }

  /** Returns the file in which it notes each change of the terminal's mode. */
  private Path installStty() throws IOException {
    Path log = folder.resolve("log");
    Path stty =
        Files.writeString(
            folder.resolve("stty"),
            "#!/bin/sh\ncase $1 in -g) echo as-it-was;; *) echo $1 >> '" + log + "';; esac\n");
    assertThat(stty.toFile().setExecutable(true)).isTrue();
    environment.putAll(
        Map.of("PATH", folder.toString(), "TERM", "xterm", "COLUMNS", "80", "LINES", "24"));
    return log;
  }

  @Test
  void lastTakesTheNewestOfTheFolder() {
    assertThat(run("resume", "--last", "--cwd", folder.toString(), "--print")).isZero();
    assertThat(out.strip()).endsWith("codex resume a1");

    assertThat(run("resume", "--last", "--all", "--json")).isZero();
    assertThat(out).contains("[\"resume\",\"first\"]");
    assertThat(run("resume", "--last")).isEqualTo(2);
    assertThat(err).contains("no conversation to resume in " + Path.of("").toAbsolutePath());
    assertThat(run("resume", "openclaw", "--last", "--all")).isEqualTo(2);
    assertThat(run("resume", "a1", "--last")).isEqualTo(2);
    assertThat(choose()).isEqualTo(2);
    assertThat(err).contains("no terminal to choose on");
  }

  @ParameterizedTest
  @CsvSource({
    "'', a1",
    "OUT fix, c3",
    "à 日本, b2",
    "c3, c3",
    "<down><down><down><up>, b2",
    "<down>fix, a1",
    "logoutx<enter><back>, c3",
    "nothing<clear><down>, b2",
    "fix 日本<word><left><down>, c3"
  })
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no stty")
  void thePickerFollowsTheKeysAndRestoresTheTerminal(String keys, String id) throws IOException {
    Path log = installStty();
    type(
        (keys + "<enter>")
            .replace("<enter>", "\n")
            .replace("<down>", "\u001b[B")
            .replace("<up>", "\u001bOA")
            .replace("<left>", "\u001b[1;5D")
            .replace("<back>", "\u007f")
            .replace("<clear>", "\u0015")
            .replace("<word>", "\u0017"));

    assertThat(choose()).isZero();
    assertThat(out.strip()).endsWith("codex resume " + id);
    assertThat(Files.readAllLines(log)).containsExactly("-icanon", "as-it-was");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no stty")
  void everyWayOutRestoresTheTerminal() throws IOException {
    Path log = installStty();
    for (String keys : List.of("\u0003\n", "\u0004\n", "\u001b", "fix")) {
      type(keys);
      assertThat(choose()).isOne();
      assertThat(out).isEmpty();
    }

    // A signal reaches the tool as an interrupt.
    Thread main = Thread.currentThread();
    typed =
        new InputStream() {
          @Override
          public int read() {
            main.interrupt();
            return 'x';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            if (length == 0) {
              return 0;
            }
            buffer[offset] = (byte) read();
            return 1;
          }
        };
    int exitCode = choose();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(exitCode).isOne();
    assertThat(err).contains("Fix the login").doesNotContain("日本語 title");
    assertThat(Files.readAllLines(log)).hasSize(10).endsWith("-icanon", "as-it-was");
  }

  @Test
  void withoutSttyTheListIsNumbered() {
    environment.put("TERM", "xterm");
    IntStream.range(0, 40).forEach(n -> here("old" + n, "Old " + n, 10 + n));

    type("2\n");
    assertThat(choose()).isZero();
    assertThat(out.strip()).endsWith("codex resume b2");
    assertThat(err).contains("12 of 43 shown");
    type("old 39\n1\n");
    assertThat(choose()).isZero();
    assertThat(out.strip()).endsWith("codex resume old39");
    type("99\n\n");
    assertThat(choose()).isOne();
  }

  @Test
  void wordsAfterTwoHyphensGoToTheHarness() {
    assertThat(run("resume", "a", "--print", "--", "--json", "it's", "--", "-y")).isZero();
    assertThat(out.strip()).endsWith("codex resume a1 --json 'it'\\''s' -- -y");

    run("resume", "codex", "--last", "--cwd", folder.toString(), "--print", "--", "b2");
    assertThat(out.strip()).endsWith("codex resume a1 b2");
    type("3\n");
    run("resume", "codex", "--cwd", folder.toString(), "--print", "--", "--search");
    assertThat(out.strip()).endsWith("codex resume c3 --search");
  }

  @Test
  void twoHyphensStillGuardAnId() {
    here("-odd", "title", 9);

    assertThat(run("resume", "--print", "codex", "--", "-odd")).isZero();
    assertThat(out.strip()).endsWith("codex resume -odd");
    assertThat(run("resume", "--print", "--", "codex", "b2")).isZero();
    assertThat(out.strip()).endsWith("codex resume b2");
  }

  @Test
  void anotherFolderTakesThePlaceOfOneThatIsGone() throws IOException {
    type("");
    assertThat(run("resume", "first")).isEqualTo(2);
    assertThat(err).contains("is gone", "--cwd");

    assertThat(run("resume", "first", "--cwd", folder.toString(), "--json")).isZero();
    assertThat(jsonLines().get(0).path("cwd").asText()).isEqualTo(folder.toString());
    assertThat(run("resume", "first", "--cwd", folder.resolve("none").toString())).isEqualTo(2);
    assertThat(err).contains("--cwd must name a folder");
  }
}
