package dev.sessioncontrol.support.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordLogTest {
  private static final int MIB = 1024 * 1024;
  private static final RecordKeys KEYS =
      RecordKeys.of("id parent role content type text", "arguments");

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
  void theRefusalOfOneLongMessageNamesTheCursorThatLeadsPastIt() throws IOException {
    append(user("older") + user("x".repeat(21 * MIB)));
    String refusal = catchThrowable(() -> page(null, 20)).getMessage();

    assertThat(texts(page(refusal.substring(refusal.lastIndexOf(' ') + 1), 20)))
        .containsExactly("older");
    assertThat(filled(TranscriptCollector.ofEntries(null, 20)).entries().get(0).text())
        .hasSize(21 * MIB);
  }

  @Test
  void damagedLinesArePassedOverAndNamedButNotOneThatIsBeingWritten() throws IOException {
    append(
        user("1")
            + "{\"role\":\"us\n"
            + "[".repeat(5000)
            + "\n\n"
            + user("2")
            + "\0\0\0\n"
            + user("3")
            + "{\"role");

    assertThat(texts(page(null, 20))).containsExactly("3", "2", "1");
    assertThat(page(null, 20).notices())
        .map(Notice::code)
        .containsExactly(Notice.UNREADABLE, Notice.UNREADABLE);
    assertThat(filled(TranscriptCollector.ofEntries(null, 20)).entries().get(3).text())
        .contains("at byte " + user("1").length(), "t.jsonl", "1 more");
  }

  @Test
  void aFileInAnotherEncodingIsUnreadableAndNotEmpty() throws IOException {
    Files.writeString(folder.resolve("t.jsonl"), user("1") + user("2"), StandardCharsets.UTF_16);
    assertThatThrownBy(() -> page(null, 20)).hasMessageContaining("not JSON lines in UTF-8");
  }

  @Test
  void theBranchOfTheLastRecordIsFollowed() throws IOException {
    append(child("a", null) + child("b", "a") + child("left", "b") + "torn\n" + child("c", "b"));
    assertThat(texts(page(null, 20))).containsExactly("c", "b", "a");
  }

  @Test
  void aBranchGoesOnBeforeAParentThatIsDamaged() throws IOException {
    append(
        child("a", null)
            + child("b", "a")
            + child("c", "b").substring(0, 20)
            + "\n"
            + child("d", "c"));

    assertThat(texts(page(null, 20))).containsExactly("d", "b", "a");
    assertThat(page(null, 20).notices()).hasSize(1);
  }

  @Test
  void aParentThatIsMissingIsNamed() throws IOException {
    append(child("a", null) + child("d", "gone"));
    assertThat(page(null, 20).notices()).singleElement().asString().contains("'gone'");
  }

  @Test
  void aToolsArgumentsAreReadWithEveryKey() throws IOException {
    String arguments = "{\"any\":{\"key\":[1.50,\"" + "é".repeat(MIB) + "\"]}}";
    append("{\"role\":\"call\",\"arguments\":" + arguments + "}\n");
    assertThat(
            filled(TranscriptCollector.ofEntries(null, 1))
                .entries()
                .get(0)
                .text()
                .equals(arguments))
        .isTrue();
  }

  @Test
  void textThatImitatesTheMarkOfACutStaysText() throws IOException {
    String text = "\uFDD0999999999999\uFDD0";
    List<String> both = List.of(text + "x".repeat(300_000), text);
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
    return filled(new TranscriptCollector(position, limit)).toPage();
  }

  private TranscriptCollector filled(TranscriptCollector wanted) {
    try (ConversationReader reader =
        new ParentChain("id", "parent")
            .reader(
                RecordLog.open(folder.resolve("t.jsonl"), KEYS),
                (line, record) -> record.offer(RecordLogTest::entries, RecordLog.position(line)))) {
      reader.read(wanted, Deadline.after(Duration.ofMinutes(1)));
    }
    return wanted;
  }

  private static List<SessionEntry> entries(JsonNode record) {
    Entries entries = new Entries(null);
    String text = Entries.textOf(record.path("content"));
    switch (record.path("role").asText()) {
      case "user" -> entries.add(SessionEntry.Kind.USER, text);
      case "assistant" -> entries.add(SessionEntry.Kind.ASSISTANT, text);
      case "call" -> entries.toolCall("tool", "1", record.path("arguments"));
      default -> entries.toolResult("", "1", text);
    }
    return entries.toList();
  }

  private static String child(String id, @Nullable String parent) {
    return Json.write(
            Json.object()
                .put("id", id)
                .put("parent", parent)
                .put("role", "user")
                .put("content", id))
        + "\n";
  }

  private static List<String> texts(TranscriptPage page) {
    return page.messages().stream().map(TranscriptMessage::text).toList();
  }
}
