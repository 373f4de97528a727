package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesTest {
  private static final int BLOCK = 16 * 1024;
  private static final Set<String> KEYS = Set.of("a");

  @TempDir Path folder;

  @Test
  void bothDirectionsFindTheSameLinesAroundEveryBlockBoundary() throws IOException {
    for (int length = BLOCK - 3; length <= BLOCK + 2; length++) {
      for (String ending : List.of("", "\n")) {
        String text = "\n" + "x".repeat(length) + "\n\n" + "y".repeat(2 * BLOCK) + ending;
        try (JsonLines lines = JsonLines.open(write(text))) {
          List<Line> backwards = new ArrayList<>();
          for (Line line = lines.lineBefore(lines.size());
              line != null;
              line = lines.lineBefore(line.start())) {
            backwards.add(0, line);
          }
          assertThat(forwards(lines))
              .isEqualTo(backwards)
              .containsExactly(
                  new Line(0, 1),
                  new Line(1, length + 2),
                  new Line(length + 2, length + 3),
                  new Line(length + 3, text.length()));
        }
      }
    }
  }

  @Test
  void findsTextAcrossABlockBoundaryButNotInTheNextLine() throws IOException {
    for (int before = BLOCK - 8; before <= BLOCK + 1; before++) {
      try (JsonLines lines = JsonLines.open(write("x".repeat(before) + "marker\nother"))) {
        List<Line> all = forwards(lines);
        assertThat(lines.contains(all.get(0), "marker")).isTrue();
        assertThat(lines.contains(all.get(0), "other")).isFalse();
        assertThat(lines.contains(all.get(0), "marker\no")).isFalse();
        assertThat(lines.contains(all.get(1), "other")).isTrue();
      }
    }
  }

  @Test
  void anEmptyFileHasNoLines() throws IOException {
    try (JsonLines lines = JsonLines.open(write(""))) {
      assertThat(lines.lineAt(0)).isNull();
      assertThat(lines.lineBefore(0)).isNull();
      assertThat(lines.isLineEnd(0)).isFalse();
    }
  }

  @Test
  void aByteOrderMarkAndCrlfChangeNothing() throws IOException {
    String padding = ",\"b\":\"" + "x".repeat(3 * BLOCK) + "\"";
    for (String rest : List.of("", padding)) {
      assertThat(values(write("\uFEFF{\"a\":\"é\"" + rest + "}\r\n{\"a\":\"日本\"}\r\n")))
          .containsExactly("{\"a\":\"é\"}", "{\"a\":\"日本\"}");
    }
  }

  @Test
  void aHalfWrittenOrBlankLineIsMissing() throws IOException {
    assertThat(values(write("{\"a\":1}\n\n{\"a\":\"" + "x".repeat(2 * BLOCK) + "\n{\"a\":\"ha")))
        .containsExactly("{\"a\":1}", "", "", "");
  }

  @Test
  void invalidUtf8IsReplacedAndCostsNoLine() throws IOException {
    Path file = Files.writeString(folder.resolve("latin"), "{\"a\":\"caf\u00e9\"}\n", ISO_8859_1);
    assertThat(values(file)).containsExactly("{\"a\":\"caf\uFFFD\"}");
  }

  @Test
  void aLongStringIsCutAndWhatFollowsItIsKept() throws IOException {
    Path file = write("{\"a\":[\"" + "x".repeat(5_000_000) + "\",\"after\"],\"b\":1}\n");
    try (JsonLines lines = JsonLines.open(file)) {
      JsonNode value = lines.parse(forwards(lines).get(0), KEYS);
      String cut = value.at("/a/0").asText();
      assertThat(cut.length()).isLessThan(ShortStrings.PREVIEW + 20);
      assertThat(ShortStrings.lostFrom(cut)).isEqualTo(5_000_000 - ShortStrings.PREVIEW);
      assertThat(value.at("/a/1").asText()).isEqualTo("after");
      assertThat(value.has("b")).isFalse();
    }
  }

  @Test
  void whatIsAppendedAfterTheOpeningIsNotSeen() throws IOException {
    Path file = write("one\ntw");
    try (JsonLines lines = JsonLines.open(file)) {
      Files.writeString(file, "o\nthree\n", StandardOpenOption.APPEND);
      assertThat(forwards(lines)).containsExactly(new Line(0, 4), new Line(4, 6));
    }
  }

  @Test
  void aFileThatShrinksIsAnErrorAndNotAnEarlyEnd() throws IOException {
    try (JsonLines lines = JsonLines.open(write("x".repeat(100)))) {
      write("x");
      assertThatThrownBy(() -> lines.lineAt(0)).hasMessageContaining("became shorter");
    }
  }

  @Test
  void linesEndedByCarriageReturnsAreForeignHoweverLongTheFirstIs() throws IOException {
    try (JsonLines lines = JsonLines.open(write("{\"a\":\"" + "x".repeat(BLOCK) + "\"}\r{}\r"))) {
      assertThatThrownBy(lines::checkHoldsRecords).hasMessageContaining("not JSON lines");
    }
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("lines.jsonl"), text);
  }

  private static List<Line> forwards(JsonLines lines) throws IOException {
    List<Line> all = new ArrayList<>();
    for (Line line = lines.lineAt(0); line != null; line = lines.lineAt(line.end())) {
      all.add(line);
    }
    return all;
  }

  private static List<String> values(Path file) throws IOException {
    try (JsonLines lines = JsonLines.open(file)) {
      List<String> values = new ArrayList<>();
      for (Line line : forwards(lines)) {
        values.add(lines.parse(line, KEYS).toString());
      }
      return values;
    }
  }
}
