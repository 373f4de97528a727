package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.internal.process.Platform;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostLettersTest {
  @ParameterizedTest
  @ValueSource(strings = {"New é & ??", "?", "C:\\work\\?", "na?ve", "Plan??"})
  void aStrayQuestionMarkIsRefusedOnlyWhereItMayBeALetter(String text) {
    List<String> args = List.of("rename", text);

    assertThat(LostLetters.in(args, Platform.WINDOWS, "Cp1252").orElseThrow())
        .contains("code page");
    assertThat(LostLetters.in(args, Platform.WINDOWS, "UTF-8")).isEmpty();
    assertThat(LostLetters.in(args, Platform.UNIX, "ISO-8859-1")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Why?", "Is it é? Or (b)?", "Ask \"why?\"", "plain"})
  void aQuestionPasses(String text) {
    assertThat(LostLetters.in(List.of(text), Platform.WINDOWS, "Cp1252")).isEmpty();
  }
}
