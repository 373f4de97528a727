package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonTranscriptTest {
  private static final int MIB = 1024 * 1024;
  private static final JsonTranscript FORMAT =
      new JsonTranscript(
          Set.of("role", "content", "type", "text"),
          line ->
              JsonTranscript.message(
                  line.path("role").asText(), JsonTranscript.text(line.path("content")), null));

  @TempDir Path folder;

  @Test
  void pagingLosesAndRepeatsNothingWhileTheFileGrows() throws IOException {
    append(user("1") + user("2") + user("3") + user("4") + user("5") + "{\"role\":\"user\",\"con");
    TranscriptPage first = page(null, 2);
    append("tent\":\"6\"}\n" + user("7"));
    TranscriptPage second = page(first.nextCursor().orElseThrow(), 2);
    append(user("8"));
    TranscriptPage third = page(second.nextCursor().orElseThrow(), 2);

    assertThat(Stream.of(first, second, third).flatMap(page -> texts(page).stream()))
        .containsExactly("5", "4", "3", "2", "1");
    assertThat(third.nextCursor()).isEmpty();
    assertThat(texts(page(null, 3))).containsExactly("8", "7", "6");
  }

  @Test
  void onlyTheTextOfUsersAndAssistantsIsAMessage() throws IOException {
    append(
        """
        \uFEFF{"role":"assistant","content":[{"type":"text","text":"a"},{"type":"thinking","text":"b"},{"text":"c"}]}\r
        {"role":"tool","content":"output"}\r
        {"role":"user","content":[{"type":"image"}]}\r
        [1]
        """);
    assertThat(page(null, 1).nextCursor()).isEmpty();
    assertThat(texts(page(null, 1))).containsExactly("a\nc");
  }

  @Test
  void anEmptyFileIsAnEmptyPage() throws IOException {
    append("");
    assertThat(texts(page(null, 20))).isEmpty();
  }

  @Test
  void aMessageOfFiveMegabytesComesWhole() throws IOException {
    String text = "é\"😀\n".repeat(MIB / 2) + "end";
    append(user(text) + user("last"));
    assertThat(texts(page(null, 20)).equals(List.of("last", text))).isTrue();
  }

  @Test
  void aPageOverTwentyMebibytesIsRefusedByNameAndASmallerOneIsServed() throws IOException {
    append(user("x".repeat(20 * MIB + 1)) + user("last"));
    assertThatThrownBy(() -> page(null, 20)).hasMessageContainingAll("20 MiB", "limit of 1");
    TranscriptPage smaller = page(null, 1);
    assertThat(texts(smaller)).containsExactly("last");
    assertThatThrownBy(() -> page(smaller.nextCursor().orElseThrow(), 1))
        .hasMessageContaining("first message alone");
  }

  @Test
  void textThatImitatesTheMarkOfACutStaysText() throws IOException {
    String text = "\uFDD0999999999999\uFDD0";
    List<String> both = List.of(text + "x".repeat(20_000), text);
    append(user(both.get(1)) + user(both.get(0)));
    assertThat(texts(page(null, 20))).isEqualTo(both);
  }

  @Test
  void aPositionThatIsNoLineEndIsStale() throws IOException {
    append(user("only"));
    for (String position : List.of("3", "0", "-1", "9999", "x", "9".repeat(30))) {
      assertThatThrownBy(() -> page(position, 1))
          .isInstanceOfSatisfying(
              SessionControlException.class, e -> assertThat(e.reason()).isEqualTo(Reason.STALE));
    }
  }

  private static String user(String text) {
    return Json.write(Json.object().put("role", "user").put("content", text)) + "\n";
  }

  private void append(String text) throws IOException {
    Files.writeString(
        folder.resolve("t.jsonl"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private TranscriptPage page(@Nullable String position, int limit) {
    TranscriptCollector page = new TranscriptCollector(position, limit);
    FORMAT.read(folder.resolve("t.jsonl"), page, Deadline.after(Duration.ofMinutes(1)));
    return page.toPage();
  }

  private static List<String> texts(TranscriptPage page) {
    return page.messages().stream().map(TranscriptMessage::text).toList();
  }
}
