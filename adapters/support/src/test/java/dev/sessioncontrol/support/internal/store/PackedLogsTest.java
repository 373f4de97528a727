package dev.sessioncontrol.support.internal.store;

import static com.github.luben.zstd.Zstd.compress;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackedLogsTest {
  @TempDir Path folder;
  @AutoClose private final PackedLogs logs = PackedLogs.keepingCopies();
  private Deadline deadline = Deadline.after(Duration.ofMinutes(1));

  @Test
  void linesAreReadBackwardsAcrossBlocks() throws IOException {
    List<String> written =
        IntStream.range(0, 30).mapToObj(n -> (n + ",").repeat(n * 1_000) + "\n").toList();
    List<String> read = new ArrayList<>();

    try (JsonLines lines = open(write(String.join("", written)))) {
      for (Line line = lines.lineBefore(lines.size());
          line != null;
          line = lines.lineBefore(line.start())) {
        read.add(0, new String(lines.bytes(line).readAllBytes(), UTF_8));
      }
    }

    assertThat(read).isEqualTo(written);
  }

  @Test
  void theCopyStaysSmallHoweverMuchTheFileHolds() throws IOException {
    Path file = write("{}\n".repeat(4_000_000));

    try (SeekableCopy copy = SeekableCopy.within(20_000, file, deadline)) {
      assertThat(copy.size()).isEqualTo(12_000_000);
    }
    assertThatThrownBy(() -> SeekableCopy.within(100, file, deadline))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("over 100 bytes");
  }

  @Test
  void aFileIsUnpackedAgainOnlyOnceItHasChangedOrAllIsClosed() throws IOException {
    Path file = write("one\n");
    open(file).close();
    // With no time left, only a kept copy can be opened.
    Deadline ample = deadline;
    deadline = Deadline.after(Duration.ZERO);
    open(file).close();

    write("another\n");
    assertThatThrownBy(() -> open(file)).hasMessageContaining("Timed out while unpacking");

    logs.open(file, () -> ample).close();
    logs.close();
    assertThatThrownBy(() -> open(file)).hasMessageContaining("Timed out while unpacking");
  }

  @Test
  void readingALineObeysTheDeadline() throws IOException {
    try (JsonLines lines = open(write("one\n"))) {
      deadline = Deadline.after(Duration.ZERO);

      assertThatThrownBy(() -> lines.lineAt(0)).hasMessageContaining("Timed out");
    }
  }

  @Test
  void twoReadersAtOnceDoNotShareACopy() throws IOException {
    Path file = write("one\n");
    open(file).close();

    try (JsonLines second = open(file)) {
      open(file).close();
      logs.close();

      assertThat(second.lineAt(0)).isEqualTo(new Line(0, 4));
    }
  }

  private JsonLines open(Path file) throws IOException {
    return logs.open(file, () -> deadline);
  }

  private Path write(String text) throws IOException {
    return Files.write(folder.resolve("log.zst"), compress(text.getBytes(UTF_8)));
  }
}
