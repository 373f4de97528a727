package dev.sessioncontrol.opencoderuns;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RunRequestTest {
  private static RunRequest saying(String text) {
    return RunRequest.builder(Path.of("/app")).purpose("next").text(text).build();
  }

  @Test
  void comparesByItsTextAndDoesNotPrintIt() {
    assertThat(saying("a prompt"))
        .isEqualTo(saying("a prompt"))
        .hasSameHashCodeAs(saying("a prompt"))
        .isNotEqualTo(saying("another"))
        .hasToString("RunRequest[" + Path.of("/app") + ", next]");
  }
}
