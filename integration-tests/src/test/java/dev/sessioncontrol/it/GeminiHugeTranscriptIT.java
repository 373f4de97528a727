package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a transcript of 1 GB in a JVM whose heap has 64 MB. */
class GeminiHugeTranscriptIT {
  private static final String ID = "abcdef01-0000-4000-8000-000000000000";
  private static final String MESSAGE = "{\"id\":\"%s\",\"type\":\"%s\",\"content\":\"%s\"}\n";

  @Test
  void listsAndGivesItsFirstPage(@TempDir Path folder) throws Exception {
    Lab lab = new Lab(folder);
    Path chats = Files.createDirectories(lab.home.resolve(".gemini/tmp/project/chats"));
    Path file = chats.resolve("session-1-abcdef01.jsonl");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("{\"sessionId\":\"" + ID + "\",\"projectHash\":\"0\"}\n");
      out.write(MESSAGE.formatted("first", "user", "the title"));
      String filler = "x".repeat(1 << 20);
      for (int i = 0; i < 1024; i++) {
        // One line near the end is itself larger than the heap.
        out.write(MESSAGE.formatted(i, "info", i == 1023 ? filler.repeat(70) : filler));
        for (int turn = 0; i == 1022 && turn < 30; turn++) {
          out.write(MESSAGE.formatted("turn" + turn, "gemini", "answer " + turn));
        }
      }
    }

    SmallHeap.Seen seen = SmallHeap.read(lab, HarnessId.GEMINI);
    assertThat(seen.title()).isEqualTo("the title");
    assertThat(seen.messages()).hasSize(20).startsWith("answer 29");
  }
}
