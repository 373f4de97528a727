package dev.sessioncontrol.support.internal.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.UsageCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SieveTest {
  private static final int BLOCK = 128 * 1024;

  @AutoClose private final Scan scan = new Scan(Deadline.after(Duration.ofMinutes(1)));

  private Sieve sieve(String phrase) {
    return StoredText.PLAIN.sieve(SearchQuery.of(phrase), scan);
  }

  private static boolean passes(Sieve sieve, String stored) throws IOException {
    return sieve.mayBeIn(new ByteArrayInputStream(stored.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry          | a RETRY here         | true
          retry          | a r\\u0045tr\\u0079  | true
          retry          | a r\\\\u0045try      | true
          retry          | a retro try          | false
          kelvin         | \u212Aelvin          | true
          istanbul       | İstanbul             | true
          ошибка         | \\u041e\\u0428ИБКА   | true
          ошибка         | ошибки               | false
          한국           | \u1112\u1161\u11ab국 | true
          数据           | 数\\u636E库          | true
          数据           | 数字                 | false
          𠀀𠀁           | \\ud840\\uDC00𠀁     | true
          änderung       | a\u0308nderung       | true
          nnext          | \\u000Anext          | true
          flaky test     | a flaky\\u0020test   | true
          flaky test     | flaky but not tried  | false
          ?!             | anything             | true
          """)
  void findsAWordInEverySpelling(String phrase, String stored, boolean passes) throws IOException {
    assertThat(passes(sieve(phrase), stored)).isEqualTo(passes);
  }

  @Test
  void everyCharacterIsASpellingOfWhatItFoldsTo() {
    IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
        .filter(
            character ->
                Character.isDefined(character)
                    && Character.getType(character) != Character.PRIVATE_USE)
        .forEach(
            character -> {
              String stored = Character.toString(character);
              int folded = Text.fold(stored).codePointAt(0);
              if (folded != character && Spellings.isOfAWord(folded)) {
                assertThat(Spellings.of(folded))
                    .as("U+%X", character)
                    .anyMatch(bytes -> new String(bytes, UTF_8).equals(stored));
              }
            });
  }

  @Test
  void theWordsMustShareALineUnlessJsonMayBreakItThere() throws IOException {
    assertThat(passes(sieve("flaky test"), "flaky\ntest")).isFalse();
    assertThat(passes(sieve("flaky test"), "flaky flaky\ntest flaky")).isTrue();
    assertThat(passes(sieve("\"first\":1,\"second\""), "{\n\"first\": 1,\n\"second\": 2}"))
        .isTrue();
  }

  @Test
  void aNumberInAToolsArgumentsMayBeStoredAnotherWay() throws IOException {
    String stored = "{\"rate\":1e-05}";
    SearchQuery query = SearchQuery.builder("0.00001").tools(true).build();

    assertThat(Json.write(Json.parse(stored))).contains(query.text());
    assertThat(passes(StoredText.PLAIN.sieve(query, scan), stored)).isTrue();
  }

  @Test
  void whatHoldsASeamIsRead() throws IOException {
    StoredText text = new StoredText(List.of("<Joint>"));

    assertThat(passes(text.sieve(SearchQuery.of("one whole"), scan), "wholesome\nwh<Joint>ole"))
        .isTrue();
    assertThat(passes(text.sieve(SearchQuery.of("one whole"), scan), "wholesome")).isFalse();
  }

  @Test
  void aFileThatIsNoJsonIsLeftToTheReader(@TempDir Path folder) throws IOException {
    String json = "{\"text\":\"hay\"}\n";
    Path file = folder.resolve("log");

    for (byte[] foreign :
        List.of(
            json.getBytes(StandardCharsets.UTF_16LE),
            json.getBytes(StandardCharsets.UTF_16),
            new byte[100],
            "hay".getBytes(UTF_8))) {
      assertThat(sieve("needle").mayBeIn(Files.write(file, foreign))).isTrue();
      assertThatThrownBy(
              () -> new MarkedLines(List.of("marked"), "n").read(file, null, scan, record -> {}))
          .hasMessageContaining("not JSON lines");
    }
    assertThat(sieve("needle").mayBeIn(folder)).isTrue();
    assertThat(sieve("needle").mayBeIn(Files.writeString(file, "\uFEFF\r\n" + json))).isFalse();
    assertThat(sieve("needle").mayBeIn(Files.writeString(file, ""))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {".", ".......\n"})
  void noPlaceAtTheEndOfABlockHidesAPhrase(String filler) throws IOException {
    String before = filler.repeat(BLOCK / filler.length() + 1);
    for (int length = BLOCK - 40; length <= BLOCK; length++) {
      String start = before.substring(0, length);

      assertThat(passes(sieve("quokkaflux is"), start + "quokk\\u0061flux is"))
          .as("at %s", length)
          .isTrue();
      assertThat(passes(sieve("quokkaflux"), start + "quokk\\u0061flux"))
          .as("at %s", length)
          .isTrue();
      assertThat(passes(sieve("quokkaflux"), start + "quokk\\u0061flu"))
          .as("at %s", length)
          .isFalse();
    }
  }

  @Test
  void sqlLeavesOutOnlyWhatCannotHoldThePhrase(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("store.db");
    List<String> values =
        List.of(
            "a RETRY",
            "re\\u0074ry",
            "\0retry",
            "é retry",
            "é".repeat(1 << 20),
            "retro",
            "é \\u0074");
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement schema = database.createStatement()) {
      schema.execute("CREATE TABLE part (data)");
      try (PreparedStatement insert = database.prepareStatement("INSERT INTO part VALUES (?)")) {
        for (String value : values) {
          insert.setString(1, value);
          insert.execute();
        }
      }
    }

    try (Sqlite database = Sqlite.open(file, scan.deadline())) {
      assertThat(
              IntStream.rangeClosed(1, values.size())
                  .mapToObj(
                      row -> sieve("retry").mayBeIn(database, "data", "part WHERE rowid = ?", row)))
          .containsExactly(true, true, true, true, true, false, false);
    }
  }

  @Test
  void markedLinesAreReadOnceWhateverTheirLengthAndDamageIsNamed(@TempDir Path folder)
      throws IOException {
    Random random = new Random(1);
    StringBuilder lines = new StringBuilder("\uFEFF");
    for (int n = 0; n < 60; n++) {
      String padding =
          "\"" + "x".repeat(random.nextInt(n % 10 == 9 ? 3 * BLOCK : BLOCK / 8)) + "\"";
      lines.append(n % 2 == 0 ? "{\"n\":-1,\"a\":" + padding + "}\r\n" : "");
      lines.append("{\"marked\":1,\"a\":" + padding + ",\"n\":" + n + ",\"b\":{\"marked\":2}}\n");
    }
    Path file =
        Files.writeString(folder.resolve("log"), lines + "{\"marked\" damaged\n{\"marked\":");
    List<Integer> read = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    UsageCollector usage =
        new UsageCollector() {
          @Override
          public void call(ModelCall call) {}

          @Override
          public void bytes(long bytes) {}

          @Override
          public void problem(String message) {
            problems.add(message);
          }
        };

    new MarkedLines(List.of("\"marked\""), "n")
        .read(file, usage, scan, record -> read.add(record.path("n").asInt()));

    assertThat(read).isEqualTo(IntStream.range(0, 60).boxed().toList());
    assertThat(problems).singleElement().asString().contains("not a JSON record", file.toString());
  }
}
