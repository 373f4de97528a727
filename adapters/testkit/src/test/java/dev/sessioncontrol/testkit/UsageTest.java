package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ModelCall;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.UsageCollector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class UsageTest {
  private static final SessionQuery ACTIVE = SessionQuery.builder().limit(1).build();

  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final Map<String, Consumer<UsageCollector>> stored = new ConcurrentHashMap<>();
  private final AtomicInteger readings = new AtomicInteger();

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder()
          .environment(Map.of())
          .adapters(new OtherContents(harness, this::content))
          .build();

  private StoredContent content(SessionRow row, StoredContent real) {
    Consumer<UsageCollector> calls = stored.get(row.ref().id());
    return calls == null
        ? real
        : new StoredContent() {
          @Override
          public ConversationReader open(Deadline deadline) {
            return real.open(deadline);
          }

          @Override
          public Optional<String> stamp(Scan scan) {
            return Optional.of(calls.toString());
          }

          @Override
          public void usage(UsageCollector usage, Scan scan) {
            readings.incrementAndGet();
            calls.accept(usage);
          }
        };
  }

  private static Instant noon(int day) {
    return LocalDate.of(2026, 6, day).atTime(12, 0).atZone(ZoneId.systemDefault()).toInstant();
  }

  private static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }

  private static SessionRow.Builder row(String id, int day) {
    return SessionRow.builder(ref(id), noon(day)).createdAt(noon(day));
  }

  private static ModelCall.Builder call(String id, long input) {
    return ModelCall.builder().id(id).tokens(TokenCounts.of(input, null, null, null));
  }

  private void add(SessionRow.Builder row, ModelCall.Builder... calls) {
    stored.put(
        harness.add(row.build()).id(),
        usage -> Stream.of(calls).forEach(call -> usage.call(call.build())));
  }

  /** Returns the key, conversations, bytes and tokens of each group. */
  private List<String> groups(SessionQuery query, UsageReport.By by) {
    return control.usage(query, by).groups().stream()
        .map(
            group ->
                group.key().orElse("?")
                    + " "
                    + group.conversations()
                    + " "
                    + group.bytes().orElse(-1)
                    + " "
                    + group.tokens().total())
        .toList();
  }

  @Test
  void groupsAddUpTheirCallsAndTheBytesGoWithTheLatest() {
    add(
        row("a", 3).cwd("/one").sizeBytes(100L),
        call("1", 1).model("old").time(noon(1)),
        call("2", 20).model("new").time(noon(2)));
    add(row("b", 4).cwd("/one").sizeBytes(5L).model("old"), call("3", 300));
    add(row("c", 5));

    assertThat(groups(ACTIVE, UsageReport.By.PROJECT))
        .containsExactly("/one 2 105 321", "? 1 -1 0");
    assertThat(groups(ACTIVE, UsageReport.By.HARNESS)).containsExactly("codex 3 105 321");
    assertThat(groups(ACTIVE, UsageReport.By.MODEL))
        .containsExactly("old 2 5 301", "new 1 100 20", "? 1 -1 0");
    assertThat(groups(ACTIVE, UsageReport.By.DAY))
        .containsExactly(
            "2026-06-01 1 -1 1", "2026-06-02 1 100 20", "2026-06-04 1 5 300", "2026-06-05 1 -1 0");
    assertThat(groups(ACTIVE, UsageReport.By.CONVERSATION))
        .containsExactly("b 1 5 300", "a 1 100 21", "c 1 -1 0");
    assertThat(control.usage(ACTIVE, UsageReport.By.DAY).total())
        .isEqualTo(
            UsageGroup.builder()
                .conversations(3)
                .bytes(105L)
                .tokens(TokenCounts.of(321L, null, null, null))
                .build());
  }

  @Test
  void aCopyCountsForItsSourceWhileThatExistsEvenOutsideTheFilters() {
    add(row("source", 1).archived(true), call("1", 1), call("1", 5), call("1", 2));
    add(row("fork", 2), call("1", 5), call("2", 20), call(null, 100), call(null, 100));

    assertThat(groups(ACTIVE, UsageReport.By.CONVERSATION)).containsExactly("fork 1 -1 220");
    assertThat(
            groups(
                ACTIVE.toBuilder().state(SessionQuery.State.ALL).build(),
                UsageReport.By.CONVERSATION))
        .containsExactly("fork 1 -1 220", "source 1 -1 5");
    control.delete(ref("source"));
    assertThat(groups(ACTIVE, UsageReport.By.CONVERSATION)).containsExactly("fork 1 -1 225");
  }

  @Test
  void aKnownCopyYieldsToAnOriginalThatSeemsYounger() {
    add(row("fork", 1), call("1", 5).copied(true), call("2", 1).copied(true));
    add(row("source", 2), call("1", 5));

    assertThat(groups(ACTIVE, UsageReport.By.CONVERSATION))
        .containsExactly("source 1 -1 5", "fork 1 -1 1");
  }

  @Test
  void childrenCountForTheirRootUnlessAskedForAndOrphansForThemselves() {
    add(row("root", 1).sizeBytes(1L), call("1", 1));
    add(row("child", 2).parent(ref("root")).sizeBytes(2L), call("2", 20));
    add(row("grandchild", 3).parent(ref("child")), call("3", 300));
    add(row("orphan", 4).parent(ref("gone")), call("4", 4));
    add(row("circle", 5).parent(ref("circle")), call("5", 2));

    assertThat(groups(ACTIVE, UsageReport.By.CONVERSATION))
        .containsExactly("root 1 3 321", "orphan 1 -1 4", "circle 1 -1 2");
    assertThat(groups(ACTIVE.toBuilder().children(true).build(), UsageReport.By.CONVERSATION))
        .hasSize(5)
        .contains("root 1 1 1");
  }

  @Test
  void aCostIsTheExactSumOfThoseStored() {
    add(
        row("a", 1),
        call("1", 1).cost(new BigDecimal("0.1")),
        ModelCall.builder().cost(new BigDecimal("0.20")),
        call("2", 1));

    assertThat(control.usage(ACTIVE, UsageReport.By.HARNESS).total().cost())
        .contains(new BigDecimal("0.3"));
  }

  @Test
  void onlyWhatChangedIsReadAgain() {
    add(row("a", 1), call("1", 1));
    add(row("b", 2), call("2", 20));
    assertThat(groups(ACTIVE, UsageReport.By.HARNESS)).containsExactly("codex 2 -1 21");

    add(row("b", 2), call("2", 20), call("3", 300));

    assertThat(groups(ACTIVE, UsageReport.By.HARNESS)).containsExactly("codex 2 -1 321");
    assertThat(readings).hasValue(3);
  }

  @Test
  void anUnreadableConversationIsAProblemBesideTheRest() {
    add(row("a", 1), call("1", 1));
    add(row("b", 2).sizeBytes(7L));
    stored.put(
        "b",
        usage -> {
          throw SessionControlException.of(Reason.STORE_UNREADABLE, "It is damaged.");
        });

    assertThat(groups(ACTIVE, UsageReport.By.HARNESS)).containsExactly("codex 2 7 1");
    assertThat(control.usage(ACTIVE, UsageReport.By.HARNESS).problems())
        .singleElement()
        .asString()
        .contains("'b'", "It is damaged.");
  }

  @Test
  void byDefaultTheCallsAreTheEntriesWithTokens() {
    SessionRef ref = harness.add("one");
    harness.addEntry(
        ref,
        SessionEntry.builder(SessionEntry.Kind.ASSISTANT, "hi")
            .model("m")
            .tokens(TokenCounts.of(1L, 20L, 300L, 4000L))
            .build());

    assertThat(groups(ACTIVE, UsageReport.By.MODEL)).containsExactly("m 1 -1 4321");
  }
}
