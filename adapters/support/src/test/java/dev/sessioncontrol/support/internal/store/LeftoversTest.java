package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
  private static final String LABEL = "turn: session=";

  @TempDir Path folder;

  @Test
  void aLogIsNamedForAWholeIdAloneOrInABatchWhereverTheChunksEnd() throws IOException {
    for (int before = 65_515; before < 65_540; before++) {
      Path log =
          Files.writeString(
              folder.resolve("log"), "-".repeat(before) + LABEL + "AB x\n" + LABEL + "a b x\n");
      for (Batch batch : List.of(Batch.ofPlans(1), Batch.ofPlans(2))) {
        assertThat(Stream.of("A", "AB", "ABC", "B", "a b").filter(id -> names(log, id, batch)))
            .as("after %d bytes", before)
            .containsExactly("AB", "a b");
      }
    }
  }

  @Test
  void aBatchReadsALogOnce() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LABEL + "A x\n" + LABEL + "B x\n");
    Batch batch = Batch.ofMutations(2);
    assertThat(names(log, "A", batch)).isTrue();

    Files.writeString(log, "");

    assertThat(names(log, "B", batch)).isTrue();
    assertThat(names(log, "B", Batch.ofMutations(2))).isFalse();
  }

  private static boolean names(Path log, String id, Batch batch) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    new Leftovers("Hermes", snapshot, batch).ifLogs(log, LABEL, id, "prompts");
    return !snapshot.build().notices().isEmpty();
  }
}
