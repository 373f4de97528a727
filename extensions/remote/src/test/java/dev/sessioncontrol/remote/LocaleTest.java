package dev.sessioncontrol.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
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
class LocaleTest {
  static final class Caller {
    public static void main(String[] args) {
      call(args[0] + "/word", "日本", Map.of());
      call(args[0] + "/variable", "", Map.of("PLACE", "日本"));
      call(args[0] + "/inherited", "", System.getenv());
    }

    private static void call(String file, String word, Map<String, String> environment) {
      List<String> words = List.of("/bin/sh", "-c", "echo \"$1$PLACE\" >\"$0\"", file, word);
      try (SessionControl host = RemoteSessionControl.overCommand(words, environment).build()) {
        host.harnesses();
      } catch (SessionControlException e) {
        System.out.println(e.getMessage());
      }
    }

    private Caller() {}
  }

  @ParameterizedTest
  @MethodSource("dev.sessioncontrol.support.fixtures.Jvm#ownAndNewest")
  void aHostsCommandGetsItsTextWholeOrIsNotRun(Jvm jvm, @TempDir Path home) throws IOException {
    ProcessBuilder caller = jvm.command(home, Caller.class);
    caller.environment().put("PLACE", "日本");

    String said = Jvm.output(caller);

    assertThat(home.resolve("word")).doesNotExist();
    assertThat(home.resolve("variable")).doesNotExist();
    assertThat(home.resolve("inherited")).hasContent("日本");
    assertThat(said).contains("An argument has characters", "'PLACE' has characters", "UTF-8");
  }
}
