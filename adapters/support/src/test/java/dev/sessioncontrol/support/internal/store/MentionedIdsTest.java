package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MentionedIdsTest {
  private static final String ID = "019b0000-0000-7000-8000-00000000000a";

  @Test
  void anIdIsFoundWhereverTheChunksEnd(@TempDir Path folder) throws IOException {
    for (int before :
        IntStream.concat(IntStream.of(0), IntStream.range(65_490, 65_540)).toArray()) {
      MentionedIds ids =
          new MentionedIds(Files.writeString(folder.resolve("history"), "-".repeat(before) + ID));

      assertThat(ids.contains(ID)).as("after %d bytes", before).isTrue();
      assertThat(ids.contains(ID.replace('a', 'b'))).isFalse();
    }
  }
}
