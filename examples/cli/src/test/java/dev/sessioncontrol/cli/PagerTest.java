package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "a pager is a line for sh")
class PagerTest extends OnMemoryHarnesses {
  private Path paged;

  @BeforeEach
  void useAScreenOfThreeRows(@TempDir Path folder) {
    paged = folder.resolve("paged");
    environment.putAll(
        Map.of(
            "TERM",
            "xterm",
            "NO_COLOR",
            "1",
            "COLUMNS",
            "80",
            "LINES",
            "3",
            "PATH",
            "/usr/bin:/bin"));
    environment.put("PAGER", "cat > '" + paged + "'");
    type("");
  }

  @Test
  void whatOverflowsGoesToThePagerAndRemarksDoNot() throws IOException {
    openClaw.setReadable(false);

    assertThat(run("list")).isZero();

    assertThat(Files.readString(paged)).hasLineCount(3).contains("日本語");
    assertThat(out).isEmpty();
    assertThat(err).startsWith("problem: openclaw");
  }

  @Test
  void nothingElseDoes() {
    run("list", "--older-than", "30d");
    assertThat(out).hasLineCount(2);
    run("list", "--no-pager");
    assertThat(out).hasLineCount(3);
    run("archive", "codex", "first", "second");
    assertThat(out).contains("archived codex second");
    typed = null;
    run("list", "--state", "all");
    assertThat(out).hasLineCount(3);
    assertThat(paged).doesNotExist();
  }

  @Test
  void aPagerThatCannotRunIsSaidAndOneThatIsLeftIsNot() {
    environment.put("PAGER", "no-such-pager -x");
    assertThat(run("list")).isZero();
    assertThat(out).hasLineCount(3);
    assertThat(err).contains("no-such-pager is not on the PATH");

    environment.put("PAGER", "exit 127;");
    assertThat(run("list")).isOne();
    assertThat(err).contains("--no-pager");

    environment.put("PAGER", "true");
    assertThat(run("list")).isZero();
    assertThat(out + err).isEmpty();
  }
}
