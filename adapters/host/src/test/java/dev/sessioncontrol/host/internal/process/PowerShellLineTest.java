package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PowerShellLineTest {
  private static ResumeCommand.Builder command(String program, String... arguments) {
    return ResumeCommand.builder(program).arguments(List.of(arguments));
  }

  private static void assertRefused(ResumeCommand.Builder command) {
    assertThat(
            assertThrows(SessionControlException.class, () -> PowerShellLine.of(command.build()))
                .reason())
        .isEqualTo(Reason.BAD_ARGUMENT);
  }

  @Test
  void everyWordIsLiteralAndAVariableIsPutBack() {
    ResumeCommand command =
        command("C:\\R&D\\codex.exe", "resume", "$x it’s")
            .cwd("C:\\Bob's [1]")
            .environment(Map.of("CODEX_HOME", "D:\\c"))
            .build();

    assertThat(PowerShellLine.of(command))
        .isEqualTo(
            "cd -LiteralPath 'C:\\Bob''s [1]' -ErrorAction Stop; & { $old = $env:CODEX_HOME;"
                + " $env:CODEX_HOME = 'D:\\c'; try { & 'C:\\R&D\\codex.exe' 'resume' '$x it’’s' }"
                + " finally { $env:CODEX_HOME = $old } }");
  }

  @Test
  void whatPowerShellWouldChangeIsRefused() {
    for (String argument : List.of("", "--%", "say \"hi\"", "C:\\a b\\", "two\nlines")) {
      assertRefused(command("codex.exe", argument));
    }
  }

  @Test
  void whatCmdWouldActOnIsRefusedForABatchFile() {
    assertRefused(command("C:\\R&D\\codex.cmd", "resume"));
    assertRefused(command("codex.CMD", "a&b"));
    assertRefused(command("codex.cmd", "%PATH%"));

    assertThat(PowerShellLine.of(command("codex.cmd", "a & b").build()))
        .isEqualTo("& 'codex.cmd' 'a & b'");
  }
}
