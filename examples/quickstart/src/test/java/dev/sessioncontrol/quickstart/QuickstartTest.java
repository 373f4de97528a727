package dev.sessioncontrol.quickstart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartTest {
  @Test
  void printsEachProofAndOneRefusal(@TempDir Path folder) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Quickstart.run(folder, new PrintStream(out, true, UTF_8));

    assertThat(out.toString(UTF_8))
        .containsSubsequence(
            "Proof: STORE: build.jsonl in archived/, build.meta.json in archived/",
            "Proof: STORE: notes.jsonl, notes.meta.json gone",
            "NOT_FOUND, effect NONE",
            "build  archived  Fix the build");
    assertThat(folder.resolve("archived/build.jsonl")).content().contains("Why is CI red?");
  }
}
