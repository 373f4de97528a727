package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.Supervisor;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(
    value = OS.WINDOWS,
    disabledReason = "Windows has no locale that garbles what a process is given")
class LocaleTest {
  private static final String TMUX_THAT_NOTES_ITS_CALLS =
      """
      #!/bin/sh
      echo "$@" "$PLACE" >>"$0.calls"
      echo '%1 1 $1 0 11 other'; echo /socket
      """;

  static final class Caller {
    public static void main(String[] args) {
      Path home = Path.of(args[0]);
      launch(home, "日本", Map.of());
      launch(home, "given", Map.of("PLACE", "日本"));
      launch(home, "inherited", System.getenv());
    }

    private static void launch(Path home, String name, Map<String, String> environment) {
      try (Supervisor supervisor =
          Supervisor.builder(environment)
              .stateFolder(home.resolve("state"))
              .tmuxProgram(home.resolve("tmux"))
              .program(HarnessId.CLAUDE_CODE, Path.of("/bin/sh"))
              .build()) {
        supervisor.register(Registration.builder("demo").name(name).cwd(home).build());
        System.out.println("launched");
      } catch (SessionControlException e) {
        System.out.println(e.reason() + " " + e.getMessage());
      }
    }

    private Caller() {}
  }

  @ParameterizedTest
  @MethodSource("dev.sessioncontrol.support.fixtures.Jvm#ownAndNewest")
  void aNameOrAVariableThatTheLocaleWouldGarbleLaunchesNothing(Jvm jvm, @TempDir Path home)
      throws IOException {
    Path tmux = Files.writeString(home.resolve("tmux"), TMUX_THAT_NOTES_ITS_CALLS);
    assertThat(tmux.toFile().setExecutable(true)).isTrue();
    ProcessBuilder caller = jvm.command(home, Caller.class);
    caller.environment().put("PLACE", "日本");

    assertThat(Jvm.output(caller).lines())
        .allSatisfy(line -> assertThat(line).startsWith("BAD_ARGUMENT").contains("UTF-8"))
        .satisfiesExactly(
            name -> assertThat(name).contains("An argument"),
            given -> assertThat(given).contains("'PLACE'"),
            inherited -> assertThat(inherited).contains("'PLACE'"));
    assertThat(Files.readString(home.resolve("tmux.calls")))
        .contains("日本")
        .doesNotContain("?", "new-session");
  }
}
