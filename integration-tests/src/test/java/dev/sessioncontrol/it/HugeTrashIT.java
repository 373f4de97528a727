package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trashes and restores a conversation of 1 GB with a CLI that has 64 MB. */
class HugeTrashIT {
  private static final String MESSAGE = "{\"role\":\"%s\",\"content\":\"%d %s\"}\n";

  @Test
  void itComesBackByteForByte(@TempDir Path folder) throws Exception {
    Lab lab = new Lab(folder);
    NativeStore store = NativeStore.atDefault(lab.environment);
    store.save("huge", "A long talk", List.of());
    Path transcript = store.folder().resolve("huge.jsonl");
    fill(transcript);
    Path original = Files.copy(transcript, folder.resolve("original"));
    assertThat(Files.size(transcript)).isGreaterThan(1L << 30);

    JsonNode trashed = inSmallHeap(lab, "trash");
    assertThat(transcript).doesNotExist();
    JsonNode restored = inSmallHeap(lab, "restore");

    assertThat(restored.at("/backup/id").asText())
        .isNotEmpty()
        .isEqualTo(trashed.at("/backup/id").asText());
    assertThat(restored.at("/row/title").asText()).isEqualTo("A long talk");
    assertThat(Files.mismatch(transcript, original))
        .as("the first byte that differs")
        .isEqualTo(-1);
  }

  /** Each message has its number, so that no two could change places unseen. */
  private static void fill(Path transcript) throws IOException {
    String text = "Some words of a long message. ".repeat(360);
    try (Writer out = Files.newBufferedWriter(transcript)) {
      for (int n = 0; n < 100_000; n++) {
        out.write(MESSAGE.formatted(n % 2 == 0 ? "user" : "assistant", n, text));
      }
    }
  }

  private static JsonNode inSmallHeap(Lab lab, String command) throws Exception {
    List<String> words = new ArrayList<>(lab.cliCommand("--json", command, "supercode", "huge"));
    // Only the second compiler makes the checksums of a backup fast.
    words.remove(Lab.FIRST_COMPILER_ONLY);
    words.add(1, "-Xmx64m");
    return Build.run(lab, words).succeeded().json();
  }
}
