package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grows a real session to 1 GB, and reads it in a JVM that has 64 MB. */
class PiGooseGrokMemoryIT {
  private static final int MEGABYTE = 1024 * 1024;
  private static final String FILLER = "x".repeat(MEGABYTE);

  @TempDir Path folder;

  @Test
  void pi() throws Exception {
    try (RealPi pi = new RealPi(folder, RealPi.VERSION)) {
      SessionRef ref = pi.create("hello");
      append(
          pi.file(ref).orElseThrow(),
          n ->
              """
              {"type":"message","id":"%d","parentId":"%d","message":{"role":"assistant","timestamp":1,"content":"%s"}}
              """
                  .formatted(n + 1, n, n < 1024 ? FILLER : "last"));
      assertReadsInLittleMemory(pi.lab, ref);
    }
  }

  @Test
  void goose() throws Exception {
    try (RealGoose goose = new RealGoose(folder)) {
      SessionRef ref = goose.create("hello");
      // Spares writing everything twice.
      Lab.sql(goose.database, "PRAGMA journal_mode = DELETE");
      Lab.sql(
          goose.database,
          """
          WITH RECURSIVE count(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM count WHERE n < 1024)
          INSERT INTO messages (session_id, role, created_timestamp, content_json)
          SELECT ?, 'assistant', unixepoch() + 1,
            '[{"type":"text","text":"' || iif(n < 1024, ?, 'last') || '"}]' FROM count
          """,
          ref.id(),
          FILLER);
      assertReadsInLittleMemory(goose.lab, ref);
    }
  }

  @Test
  void grok() throws Exception {
    try (RealGrok grok = new RealGrok(folder)) {
      SessionRef ref = grok.create("hello");
      append(
          grok.folder(ref).resolve("updates.jsonl"),
          n ->
              """
              {"params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"%s"}}}}
              """
                  .formatted(n < 1024 ? FILLER : "last"));
      assertReadsInLittleMemory(grok.lab, ref);
    }
  }

  private static void append(Path file, IntFunction<String> line) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      for (int n = 0; n <= 1024; n++) {
        out.write(line.apply(n).getBytes(UTF_8));
      }
    }
  }

  private static void assertReadsInLittleMemory(Lab lab, SessionRef ref) throws Exception {
    SmallHeap.Seen seen = SmallHeap.read(lab, ref.harness());
    assertThat(seen.title()).isEqualTo("hello");
    assertThat(seen.messages()).hasSize(20).startsWith("last");
    assertThat(seen.messages().subList(1, 20)).containsOnly(MEGABYTE + " characters");
  }
}
