package dev.sessioncontrol.opencoderuns.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
    public static void main(String[] args) throws Exception {
      try (FakeOpenCode fake = new FakeOpenCode(Path.of(args[0]))) {
        OpenCodeRuns runs = fake.open();
        for (RunRequest.Builder request :
            List.of(fake.driven().text("fix 日本"), fake.driven().model("mock/日本"))) {
          try {
            runs.start(request.build());
            System.out.println("The driver got " + fake.arguments());
          } catch (SessionControlException e) {
            System.out.println(e.reason() + " " + e.effect() + " " + e.getMessage());
          }
        }
      }
    }

    private Caller() {}
  }

  @ParameterizedTest
  @MethodSource("dev.sessioncontrol.support.fixtures.Jvm#ownAndNewest")
  void textThatTheLocaleCannotSpellIsRefusedBeforeAnythingIsMade(Jvm jvm, @TempDir Path home)
      throws IOException {
    assertThat(Jvm.output(jvm.command(home, Caller.class)).lines())
        .satisfiesExactly(
            text -> assertThat(text).startsWith("BAD_ARGUMENT NONE The text").contains("UTF-8"),
            model -> assertThat(model).startsWith("BAD_ARGUMENT NONE The model").contains("UTF-8"));
  }
}
