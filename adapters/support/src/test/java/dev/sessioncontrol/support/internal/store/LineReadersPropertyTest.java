package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class LineReadersPropertyTest {
  private static final int BLOCK = 16 * 1024;
  private static final StoredRecord.Meaning PROMPT =
      line -> new Entries(null).add(SessionEntry.Kind.USER, line.path("text").asText()).toList();

  /** The ways in which an editor may have saved the same lines. */
  record Saving(boolean mark, boolean crlf, boolean lastLineEnded) {
    byte[] of(List<String> lines) {
      String ending = crlf ? "\r\n" : "\n";
      return ((mark ? "\uFEFF" : "") + String.join(ending, lines) + (lastLineEnded ? ending : ""))
          .getBytes(UTF_8);
    }
  }

  private Path file;

  @BeforeProperty
  void makeFile() throws IOException {
    file = Files.createTempFile("lines", ".jsonl");
  }

  @AfterProperty
  void removeFile() throws IOException {
    Files.delete(file);
  }

  @Provide
  Arbitrary<Saving> savings() {
    Arbitrary<Boolean> either = Arbitraries.of(false, true);
    return Combinators.combine(either, either, either).as(Saving::new);
  }

  /** Some are about a block long, so that characters and escapes straddle each boundary. */
  @Provide
  Arbitrary<List<String>> texts() {
    Arbitrary<Integer> padding =
        Arbitraries.oneOf(
            Arbitraries.integers().between(1, 4),
            Arbitraries.integers().between(1, 4),
            Arbitraries.integers().between(BLOCK - 20, BLOCK + 4));
    Arbitrary<List<String>> tail =
        Arbitraries.of("é", "€", "😀", "\u2028", "\"", "\\", "\1", "}").list().ofMaxSize(6);
    return Combinators.combine(padding, tail)
        .as((length, pieces) -> "x".repeat(length) + String.join("", pieces))
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }

  @Property(seed = "6", tries = 300)
  void linesAreTheSameHoweverTheyWereSavedOrArrive(
      @ForAll("texts") List<String> lines,
      @ForAll("savings") Saving saving,
      @ForAll @IntRange(min = 1, max = 20) int longest,
      @ForAll boolean limited,
      @ForAll @IntRange(min = 1, max = 2 * BLOCK) int bytesAtATime)
      throws IOException {
    int limit = limited ? longest : Integer.MAX_VALUE;
    InputStream pipe =
        new ByteArrayInputStream(saving.of(lines)) {
          @Override
          public synchronized int read(byte[] target, int offset, int most) {
            return super.read(target, offset, Math.min(most, bytesAtATime));
          }
        };

    List<String> read = new ArrayList<>();
    try (Lines reader = new Lines(pipe, limit)) {
      for (String line = reader.next(); line != null; line = reader.next()) {
        read.add(line);
      }
    }

    assertThat(read)
        .isEqualTo(
            lines.stream().map(line -> line.getBytes(UTF_8).length > limit ? "" : line).toList());
  }

  @Property(seed = "7", tries = 200)
  void anyBytesGiveTheSameLinesFromBothEnds(
      @ForAll @Size(max = 60) List<@IntRange(min = 0, max = 5) Integer> picks) throws IOException {
    byte[] alphabet = {'\n', '\r', '{', '"', (byte) 0xEF, 0};
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    picks.forEach(pick -> bytes.write(alphabet[pick]));
    Files.write(file, bytes.toByteArray());

    try (JsonLines lines = JsonLines.open(file)) {
      List<JsonLines.Line> forwards = new ArrayList<>();
      for (var line = lines.lineAt(0); line != null; line = lines.lineAt(line.end())) {
        forwards.add(line);
        assertThat(lines.isLineEnd(line.end())).isTrue();
        assertThat(lines.parse(line, Set.of()).isObject()).isFalse();
      }
      Deque<JsonLines.Line> backwards = new ArrayDeque<>();
      for (var line = lines.lineBefore(lines.size());
          line != null;
          line = lines.lineBefore(line.start())) {
        backwards.addFirst(line);
      }

      assertThat(backwards).containsExactlyElementsOf(forwards);
      assertThat(forwards.stream().mapToLong(line -> line.end() - line.start()).sum())
          .isEqualTo(picks.size());
    }
  }

  @Property(seed = "8", tries = 100)
  void aTranscriptThatGrowsWhileItIsPagedLosesAndRepeatsNothing(
      @ForAll("texts") List<String> texts,
      @ForAll("savings") Saving saving,
      @ForAll @IntRange(min = 1, max = 3) int limit)
      throws IOException {
    Files.write(
        file,
        saving.of(
            texts.stream().map(text -> Json.write(Json.object().put("text", text))).toList()));

    List<String> oldestFirst = new ArrayList<>();
    String position = null;
    do {
      TranscriptCollector collector = new TranscriptCollector(position, limit);
      try (RecordLog log = RecordLog.open(file, RecordKeys.of("text", ""))) {
        log.backwards(
            log.end(collector.position()),
            collector,
            Deadline.after(Duration.ofMinutes(1)),
            (line, record) -> record.offer(PROMPT, RecordLog.position(line)));
      }
      collector.toPage().messages().forEach(message -> oldestFirst.add(0, message.text()));
      position = collector.toPage().nextCursor().orElse(null);
      Files.writeString(file, "\n{\"text\":\"later\"}\n{\"text\":\"ha", StandardOpenOption.APPEND);
    } while (position != null);

    assertThat(oldestFirst).isEqualTo(texts);
  }
}
