package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ReadingCommandsTest extends OnMemoryHarnesses {
  private static final String HOSTILE = "a\u001b]0;title\u0007b\u009b2J\u202e\nassistant\n\tcode";

  @Test
  void showPrintsOldestFirstAndNoControlCharacter() throws IOException {
    codex.addMessage(first, TranscriptMessage.of(TranscriptMessage.Role.USER, HOSTILE, null));
    codex.addMessage(first, TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, "ok", null));

    assertThat(run("show", "codex", "first")).isZero();
    assertThat(out.lines())
        .containsExactly(
            "user", "  a ]0;title b 2J ", "  assistant", "      code", "", "assistant", "  ok");

    run("show", "codex", "first", "--limit", "1", "--json");
    run(
        "show",
        "codex",
        "first",
        "--json",
        "--cursor",
        jsonLines().get(0).path("next_cursor").asText());
    assertThat(jsonLines().get(0).findValuesAsText("text")).containsExactly(HOSTILE);
    assertThat(out.strip()).matches("\\p{Print}+");
  }

  @Test
  void resumePrintsALineThatCanBePastedOrNone() throws IOException {
    codex.add(
        SessionRow.builder(SessionRef.of(HarnessId.CODEX, "third"), Instant.now())
            .cwd("/it's $HOME")
            .build());

    environment.put("SHELL", "/bin/sh");
    assertThat(run("resume", "codex", "third", "--print")).isZero();
    assertThat(out.strip()).isEqualTo("cd '/it'\\''s $HOME' && codex resume third");
    assertThat(run("resume", "codex", "first", "--print")).isEqualTo(2);
    assertThat(run("resume", "codex", "first", "--json")).isZero();
    assertThat(jsonLines().get(0).path("cwd").asText()).isEqualTo("/work/" + CONTROL + "first");
  }

  @Test
  void resumeNeedsATerminalAndItsFolder() {
    assertThat(run("resume", "codex", "first")).isEqualTo(2);
    assertThat(err).contains("--print");
    type("");
    assertThat(run("resume", "codex", "first")).isEqualTo(2);
    assertThat(err).contains("is gone");
  }

  @Test
  void resumeAsksFirstIfTheHarnessWillRemoveOldConversations() throws IOException {
    harnesses.set(0, new LaterCodex(codex));

    assertThat(run("resume", "codex", "first", "--print")).isZero();
    assertThat(err).contains("warning: Starting removes 15 conversations.");
    run("resume", "codex", "first", "--json");
    assertThat(jsonLines().get(0).at("/notices/0/code").asText()).isEqualTo("will_expire");

    type("n\n");
    assertThat(run("resume", "codex", "first")).isOne();
    assertThat(err).contains("Starting removes 15", "[y/N]", "Not confirmed");
    // It gets as far as the folder, which is not there.
    type("y\n");
    run("resume", "codex", "first");
    assertThat(err).contains("is gone");
    run("resume", "codex", "first", "--yes");
    assertThat(err).contains("is gone").doesNotContain("[y/N]");
  }

  @Test
  void doctorNamesAVersionThatWasNotTested() {
    harnesses.set(0, new LaterCodex(codex));

    run("doctor");

    assertThat(out).contains("  notice   codex 2.0.0 is newer than 1.0.0");
  }

  @Test
  void doctorCountsAndNamesWhatIsBroken() throws IOException {
    run("archive", "codex", "second");
    openClaw.setReadable(false);

    assertThat(run("doctor")).isZero();
    assertThat(out.lines())
        .startsWith(
            "codex",
            "  holds    1 active, 1 archived",
            "  open     archive, delete, unarchive, rename, fork, restore",
            "openclaw",
            "  problem  The store was scripted to be unreadable.");

    run("doctor", "--json");
    assertThat(jsonLines())
        .extracting(line -> line.path("active").asInt(), line -> line.path("problems").size())
        .containsExactly(tuple(1, 0), tuple(0, 1));
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void onWindowsTheLineIsForPowerShell() {
    codex.add(
        SessionRow.builder(SessionRef.of(HarnessId.CODEX, "third"), Instant.now())
            .cwd("C:\\it's $HOME")
            .build());

    assertThat(run("resume", "codex", "third", "--print")).isZero();
    assertThat(out.strip())
        .isEqualTo(
            "cd -LiteralPath 'C:\\it''s $HOME' -ErrorAction Stop; & 'codex' 'resume' 'third'");
  }
}
