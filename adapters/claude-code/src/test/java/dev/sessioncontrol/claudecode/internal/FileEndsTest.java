package dev.sessioncontrol.claudecode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileEndsTest {
  @TempDir Path folder;
  private final FileEnds ends = new FileEnds(4);

  @Test
  void keepsNothingOfTheFileBefore() throws IOException {
    assertThat(read("0123456789")).isEqualTo("0123 6789 false");
    assertThat(read("abcde")).isEqualTo("abcd bcde false");
    assertThat(read("wxyz")).isEqualTo("wxyz wxyz true");
    assertThat(read("q")).isEqualTo("q q true");
    assertThat(read("")).isEqualTo("  true");
  }

  @Test
  void refusesWhatIsNotARegularFile() {
    assertThatThrownBy(() -> ends.read(folder, StoreFiles.stat(folder).orElseThrow()))
        .hasMessageContaining("not a regular file");
  }

  private String read(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), content);
    List<ByteBuffer> read = ends.read(file, Files.readAttributes(file, BasicFileAttributes.class));
    return UTF_8.decode(read.get(0).duplicate())
        + " "
        + UTF_8.decode(read.get(read.size() - 1).duplicate())
        + " "
        + (read.size() == 1);
  }
}
