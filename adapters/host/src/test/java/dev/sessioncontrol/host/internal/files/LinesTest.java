package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinesTest {
  private static List<String> read(byte[] bytes, int longest) throws IOException {
    List<String> all = new ArrayList<>();
    try (Lines lines = new Lines(new ByteArrayInputStream(bytes), longest)) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        all.add(line);
      }
    }
    return all;
  }

  @Test
  void anyWayOfSavingGivesTheSameLines() throws IOException {
    Random random = new Random(3);
    for (int round = 0; round < 100; round++) {
      List<String> lines =
          IntStream.range(0, 1 + random.nextInt(5))
              .mapToObj(n -> "é\u2028".repeat(random.nextInt(8000)) + n)
              .toList();
      String ending = random.nextBoolean() ? "\n" : "\r\n";
      String text =
          (random.nextBoolean() ? "\uFEFF" : "")
              + String.join(ending, lines)
              + (random.nextBoolean() ? ending : "");

      assertThat(read(text.getBytes(UTF_8), 100_000)).isEqualTo(lines);
    }
  }

  @Test
  void aLineOverTheLimitIsEmptyAndInvalidBytesAreReplaced() throws IOException {
    assertThat(read(("x".repeat(50_000) + "\ncafé\n\n").getBytes(ISO_8859_1), 10))
        .containsExactly("", "caf\uFFFD", "");
  }
}
