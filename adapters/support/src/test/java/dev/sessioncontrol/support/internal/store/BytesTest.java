package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BytesTest {
  @Test
  void agreesWithTheSearchesOfStringOnEveryRange() {
    Random random = new Random(1);
    byte[] alphabet = {'\n', 0x0B, 0, 1, 'a', (byte) 0x8A, (byte) 0xFF};
    for (int round = 0; round < 5_000; round++) {
      byte[] bytes = new byte[random.nextInt(150)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] =
            alphabet[random.nextInt(1 + round % 9) == 0 ? random.nextInt(alphabet.length) : 4];
      }
      int to = random.nextInt(bytes.length + 1);
      int from = random.nextInt(to + 1);
      String range = new String(bytes, from, to - from, ISO_8859_1);
      byte one = alphabet[random.nextInt(alphabet.length)];
      byte[] two = {one, 'a'};

      assertThat(
              List.of(
                  Bytes.indexOf(bytes, one, from, to),
                  Bytes.lastIndexOf(bytes, one, from, to),
                  Bytes.indexOf(bytes, two, from, to)))
          .isEqualTo(
              Stream.of(
                      range.indexOf(one & 0xFF),
                      range.lastIndexOf(one & 0xFF),
                      range.indexOf(new String(two, ISO_8859_1)))
                  .map(index -> index < 0 ? -1 : from + index)
                  .toList());
    }
  }
}
