package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.PaneOutput.InputBox;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreenTest {
  private static PaneOutput read(String screen, int lines) {
    return Screen.read(screen.replace('^', '\u001b'), lines);
  }

  @Test
  void keepsTheLastLinesWithoutColoursLinksOrTheEmptyRestOfTheScreen() {
    assertThat(read("one\n^[1;31mtwo^[0m\n\n^]8;;http://x^\\three^]8;;^\\\n  \n\n", 3).text())
        .isEqualTo("two\n\nthree");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "❯\u00a0^[7m ^[0m = EMPTY",
        "│ >      │ = EMPTY",
        "❯ ^[7mT^[0;2mry this^[0m = SUGGESTION",
        "› ^[2mAsk me^[22m = SUGGESTION",
        "❯ fix it = DRAFT",
        "❯ ^[7mx^[0m = DRAFT",
        "❯ ^[38;2;2;2;2mgrey^[0m = DRAFT",
        "❯ ^[38;5;2mgreen^[0m = DRAFT",
        "❯ /he^[2mlp^[0m = DRAFT",
        "$ ls = "
      })
  void tellsWhatIsAtThePrompt(String line, InputBox expected) {
    assertThat(read("────\n" + line + "\n────\n  status\n", 1).inputBox())
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void anEarlierPromptIsNotTheInputBox() {
    assertThat(read("❯ sent before\nanswer\n❯ \n", 50).inputBox()).contains(InputBox.EMPTY);
    assertThat(read("❯ sent before\n" + "answer\n".repeat(10), 50).inputBox()).isEmpty();
  }

  @Test
  void trimDropsOnlyEmptySpace() {
    assertThat(Screen.trim("\n  a  \n\n \n\nb \n")).isEqualTo("  a\n\nb");
  }
}
