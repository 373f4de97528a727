package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FramesTest {
  @Test
  void framesGoOnAfterOneThatIsTooLarge() throws IOException {
    String input = "\r\n123\r\n" + "x".repeat(40_000) + "\n \n12345\nend";
    Frames frames = new Frames(new ByteArrayInputStream(input.getBytes(UTF_8)));

    assertThat(frames.next(() -> 5).orElseThrow()).asString(UTF_8).isEqualTo("123\r\n");
    assertThatThrownBy(() -> frames.next(() -> 5)).isInstanceOf(Frames.TooLarge.class);
    assertThatThrownBy(() -> frames.next(() -> 5)).isInstanceOf(Frames.TooLarge.class);
    assertThat(frames.next(() -> 5).orElseThrow()).asString(UTF_8).isEqualTo("end");
    assertThat(frames.next(() -> 5)).isEmpty();
  }
}
