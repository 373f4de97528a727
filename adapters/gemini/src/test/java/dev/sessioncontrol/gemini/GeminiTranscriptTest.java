package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GeminiTranscriptTest extends OnFakeGemini {
  private static List<String> texts(TranscriptPage page) {
    return page.messages().stream().map(TranscriptMessage::text).toList();
  }

  /** Reads one message a page, which must come to the same as one long page. */
  private List<String> texts() {
    List<String> texts = Calls.texts(control, REF, 1);
    assertThat(texts(control.transcript(REF))).isEqualTo(texts);
    return texts;
  }

  @Test
  void holdsOnlyWhatWasSaid() throws IOException {
    home.create(ID, "question");
    append(
        home.file(ID),
        message("1", "user", "see @a and all of its text").put("displayContent", "see @a"),
        message("2", "info", "Update available"),
        Json.parse(
            """
            {"id":"3","type":"gemini","content":[{"text":"hm","thought":true},{"text":"Seen."}]}\
            """),
        Json.parse(
            """
            {"id":"4","type":"user","content":[{"functionResponse":{"text":"output"}}]}\
            """),
        Json.parse(
            """
            {"id":"5","type":"user","content":[{"text":"more"},{"text":"<hook_context>x"}]}\
            """));

    assertThat(texts()).containsExactly("more", "Seen.", "see @a", "Done.", "question");
    Instant time = Instant.parse(GeminiFixture.START);
    assertThat(control.transcript(REF).messages())
        .endsWith(
            TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, "Done.", time),
            TranscriptMessage.of(TranscriptMessage.Role.USER, "question", time));
  }

  @Test
  void followsRewritesRewindsAndRemovals() throws IOException {
    append(
        home.file(ID),
        header(ID),
        message("1", "user", "one"),
        message("2", "gemini", "draft"),
        message("2", "gemini", "two"),
        message("3", "user", "rewound"),
        message("4", "gemini", "rewound too"),
        Json.object().put("$rewindTo", "3"),
        message("5", "user", "three"),
        message("6", "gemini", "removed"),
        message("6", "gemini", "removed"),
        Json.parse("{\"$patch\":{\"removeIds\":[\"6\"]}}"),
        message("7", "gemini", "four"));
    assertThat(texts()).containsExactly("four", "three", "two", "one");

    ObjectNode anew = Json.object();
    anew.putObject("$set")
        .putArray("messages")
        .add(message("8", "user", "é anew"))
        .add(message("9", "gemini", "again"));
    append(home.file(ID), anew, message("10", "user", "last"));
    assertThat(texts()).containsExactly("last", "again", "é anew");
  }

  @Test
  void aCursorOutlastsAnAppendButNotARewrite() throws IOException {
    home.create(ID, "question");
    append(home.file(ID), message("1", "user", "more"));
    String cursor = control.transcript(REF, null, 1).nextCursor().orElseThrow();

    append(home.file(ID), message("answer", "gemini", "Done."), message("2", "gemini", "new"));
    assertThat(texts(control.transcript(REF, cursor, 5))).containsExactly("Done.", "question");

    Files.delete(home.file(ID));
    home.create(ID, "q");
    failure(Reason.STALE, () -> control.transcript(REF, cursor, 5));
  }

  /** Bytes that are allocated follow the work that is done, and not the machine's load. */
  @Test
  @Tag("stress")
  void pagingThroughThreeTimesTheMessagesIsNotNineTimesTheWork() throws IOException {
    long fewer = bytesToPageThrough("00000001-0000-4000-8000-000000000000", 10_000);
    long more = bytesToPageThrough("00000002-0000-4000-8000-000000000000", 30_000);

    assertThat(more).isLessThan(4 * fewer);
  }

  private long bytesToPageThrough(String id, int count) throws IOException {
    SessionRef ref = home.create(id, "hello");
    GeminiFixture.append(
        home.file(id),
        IntStream.range(2, count)
            .mapToObj(n -> message("m" + n, n % 2 == 0 ? "user" : "gemini", "words ".repeat(20)))
            .toArray(JsonNode[]::new));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(Calls.texts(control, ref, 50)).hasSize(count);
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    assertThat(bytes).as("the reading is done on this thread").isGreaterThan(count * 1_000L);
    return bytes;
  }

  @Test
  void anOldFileIsReadPastManyElementsThatAreNoMessages() throws IOException {
    List<JsonNode> messages = new ArrayList<>();
    messages.add(message("first", "user", "x".repeat(40_000)));
    for (int i = 0; i < 50_010; i++) {
      messages.add(Json.object());
    }
    messages.add(message("last", "gemini", "end"));
    writeLegacy(
        home.file(ID).resolveSibling("session-1-abcdef01.json"),
        ID,
        messages.toArray(JsonNode[]::new));

    assertThat(texts(control.transcript(REF))).containsExactly("end", "x".repeat(40_000));
  }

  @Test
  @Tag("stress")
  void aPageOverTheLimitIsRefusedByName() throws IOException {
    home.create(ID, "question");
    append(home.file(ID), message("1", "gemini", "x".repeat(TranscriptPage.MAX_BYTES + 1)));

    assertThat(failure(Reason.BAD_ARGUMENT, () -> control.transcript(REF)))
        .hasMessageContaining("20 MiB");
  }
}
