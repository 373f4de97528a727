package dev.sessioncontrol.testkit;

import static dev.sessioncontrol.SessionEntry.Kind.ASSISTANT;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.OldestFirst;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What core makes of an adapter's pages: the whole conversation, oldest first. */
class EntriesTest {
  private static final String LONG = "x".repeat(200_000);

  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef ref = harness.add("title");

  @AutoClose private final SessionControl control = controlOf(harness);

  private static SessionControl controlOf(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(Map.of()).adapters(adapter).build();
  }

  private List<String> sayMany(String padding, int count) {
    List<String> texts = IntStream.range(0, count).mapToObj(n -> n + padding).toList();
    texts.forEach(text -> harness.addEntry(ref, SessionEntry.builder(USER, text).build()));
    return texts;
  }

  private static List<String> texts(Stream<SessionEntry> entries) {
    try (entries) {
      return entries.map(SessionEntry::text).toList();
    }
  }

  private static Reason reason(Executable call) {
    return assertThrows(SessionControlException.class, call).reason();
  }

  @Test
  void manyPagesComeInOrderWithoutWhatIsAddedMeanwhile() {
    List<String> said = sayMany(LONG, 20);
    Stream<SessionEntry> entries = control.entries(ref);
    sayMany("later", 1);

    assertThat(texts(entries).equals(said)).isTrue();
  }

  @Test
  void aResultGetsTheToolOfItsCallAndATranscriptHasNeither() {
    sayMany("", 1);
    harness.addEntry(ref, SessionEntry.builder(TOOL_CALL, "{}").tool("bash").callId("a").build());
    harness.addEntry(ref, SessionEntry.builder(TOOL_RESULT, "").callId("a").build());
    harness.addEntry(ref, SessionEntry.builder(ASSISTANT, " ").build());

    assertThat(Conversations.shown(Conversations.read(harness, Map.of(), ref)))
        .containsExactly("user: 0", "tool_call bash: {}", "tool_result bash: ");
    assertThat(control.transcript(ref).messages()).hasSize(1);
  }

  @Test
  void aRewriteDuringTheReadingIsStaleAndNeverAMixture() {
    sayMany(LONG, 20);
    Stream<SessionEntry> entries = control.entries(ref);
    control.delete(ref);
    sayMany(LONG + "other", 20);

    assertThat(reason(() -> texts(entries))).isEqualTo(Reason.STALE);
  }

  @Test
  void closingTheControlEndsTheReading() {
    sayMany(LONG, 20);
    Stream<SessionEntry> entries = control.entries(ref);
    control.close();

    assertThat(reason(() -> texts(entries))).isEqualTo(Reason.CANCELLED);
  }

  @Test
  void anUnknownConversationFailsAtOnce() {
    assertThat(reason(() -> control.entries(SessionRef.of(HarnessId.CODEX, "absent"))))
        .isEqualTo(Reason.NOT_FOUND);
  }

  @Test
  void aControlThatHasOnlyTranscriptsGivesItsMessagesEvenIfFiftyAreTooLong() {
    List<String> said = new ArrayList<>(sayMany("", 120));
    said.addAll(sayMany("x".repeat(11 << 20), 2));

    assertThat(texts(OldestFirst.ofTranscript(control, ref)).equals(said)).isTrue();
  }

  @Test
  void aPageOfATranscriptMayEndWithinARecord() {
    List<SessionEntry> record =
        Stream.of("a", "b", "c")
            .map(text -> SessionEntry.builder(ASSISTANT, text).build())
            .toList();
    TranscriptCollector first = new TranscriptCollector(null, 2);
    assertThat(first.offer(record, "here")).isFalse();
    TranscriptCollector second = new TranscriptCollector(first.nextPosition().orElseThrow(), 2);
    second.offer(record, "here");

    assertThat(second.position()).contains("here");
    assertThat(texts(Stream.concat(first.entries().stream(), second.entries().stream())))
        .containsExactly("c", "b", "a");
  }

  @Test
  void pagesThatLeadInACircleAreAnError() {
    assertThat(reason(() -> OldestFirst.of(cursor -> new OldestFirst.Page(List.of(), "again"))))
        .isEqualTo(Reason.STORE_UNREADABLE);
  }
}
