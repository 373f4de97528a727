package dev.sessioncontrol.copilot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContentLengthTest {
  private final ContentLength framing = new ContentLength();

  private List<String> read(String output) throws IOException {
    List<String> messages = new ArrayList<>();
    framing.read(new ByteArrayInputStream(output.getBytes(UTF_8)), 100, messages::add);
    return messages;
  }

  @Test
  void lengthsAreInBytesAndOtherLinesArePassedOver() throws IOException {
    String own = new String(framing.frame("\"日本\""), UTF_8);

    assertThat(own).startsWith("Content-Length: 9\r\n\r\n");
    assertThat(read("a banner\n\ncontent-length: 2\r\nContent-Type: x\r\n\r\n{}" + own))
        .containsExactly("{}", "\"日本\"\n");
  }

  @Test
  void aMessageThatIsCutOrTooLongIsAFailure() {
    assertThrows(IOException.class, () -> read("Content-Length: 3\r\n\r\n{}"));
    assertThrows(IOException.class, () -> read("Content-Length: 101\r\n\r\n" + "0".repeat(101)));
    assertThrows(IOException.class, () -> read("0".repeat(10_000)));
  }
}
