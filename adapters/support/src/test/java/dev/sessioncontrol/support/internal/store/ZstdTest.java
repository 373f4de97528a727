package dev.sessioncontrol.support.internal.store;

import static com.github.luben.zstd.Zstd.compress;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ZstdTest {
  private final byte[] frame = compress("é\n".repeat(1000).getBytes(UTF_8));

  @Test
  void readsEveryFrame() throws IOException {
    byte[] twice = Arrays.copyOf(frame, 2 * frame.length);
    System.arraycopy(frame, 0, twice, frame.length, frame.length);

    assertThat(read(twice)).isEqualTo("é\n".repeat(2000));
  }

  @Test
  void truncatedOrForeignContentIsAnErrorAndNotAShortText() {
    assertThatIOException().isThrownBy(() -> read(Arrays.copyOf(frame, frame.length - 1)));
    assertThatIOException().isThrownBy(() -> read("not compressed at all".getBytes(UTF_8)));
  }

  @Test
  void aLimitedStreamFailsRatherThanUnpackMore() throws IOException {
    try (InputStream text =
        Zstd.decompress(new ByteArrayInputStream(frame), Path.of("a.zst"), 100)) {
      assertThat(text.readNBytes(100)).hasSize(100);
      assertThatIOException().isThrownBy(text::readAllBytes).withMessageContaining("100 bytes");
    }
  }

  private static String read(byte[] content) throws IOException {
    try (InputStream text = Zstd.decompress(new ByteArrayInputStream(content), Path.of("a.zst"))) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }
}
