package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(
    value = OS.WINDOWS,
    disabledReason = "Windows has no locale that garbles what a process is given")
class ForegroundTest {
  static final class Resumer {
    public static void main(String[] args) {
      resume(echo("日本"));
      resume(echo("").environment(Map.of("PLACE", "東京")));
      resume(echo("").cwd(args[0] + "/日本"));
      resume(echo(""));
    }

    private static ResumeCommand.Builder echo(String word) {
      return ResumeCommand.builder("/bin/sh").arguments(List.of("-c", "echo \"$0$PLACE\"", word));
    }

    private static void resume(ResumeCommand.Builder command) {
      try {
        Foreground.run(command.build(), System.getenv());
      } catch (SessionControlException e) {
        System.out.println(e.getMessage());
      }
    }

    private Resumer() {}
  }

  @ParameterizedTest
  @MethodSource("dev.sessioncontrol.support.fixtures.Jvm#ownAndNewest")
  void aHarnessGetsItsTextWholeOrIsNotStarted(Jvm jvm, @TempDir Path home) throws IOException {
    Files.createDirectory(home.resolve("日本"));
    ProcessBuilder resumer = jvm.command(home, Resumer.class);
    resumer.environment().put("PLACE", "日本");

    assertThat(Jvm.output(resumer).lines())
        .satisfiesExactly(
            word -> assertThat(word).contains("An argument", "UTF-8"),
            variable -> assertThat(variable).contains("'PLACE'", "UTF-8"),
            folder -> assertThat(folder).contains("folder", "UTF-8"),
            inherited -> assertThat(inherited).isEqualTo("日本"));
  }
}
