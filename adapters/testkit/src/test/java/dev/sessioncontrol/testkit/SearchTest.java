package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  private static final Instant START = Instant.parse("2026-06-01T00:00:00Z");

  private final InMemoryHarness codex = InMemoryHarness.of(HarnessId.CODEX);
  private final InMemoryHarness pi = InMemoryHarness.of(HarnessId.PI);

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder().environment(Map.of()).adapters(codex, pi).build();

  private static SessionRef add(InMemoryHarness harness, int minute, String... prompts) {
    SessionRef ref =
        harness.add(
            SessionRow.builder(
                    SessionRef.of(harness.id(), "c" + minute), START.plusSeconds(60L * minute))
                .title("a title")
                .build());
    for (String prompt : prompts) {
      harness.addEntry(
          ref, SessionEntry.builder(SessionEntry.Kind.USER, prompt).time(START).build());
    }
    return ref;
  }

  private static SearchQuery page(String text, int limit) {
    return SearchQuery.builder(text).filters(SessionQuery.builder().limit(limit).build()).build();
  }

  private List<SearchMatch> matches(SearchQuery query) {
    return control.search(query).hits().stream().flatMap(hit -> hit.matches().stream()).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 100, 500})
  void pagesHoldEveryHitOnceNewestFirst(int limit) {
    List<SessionRef> expected = new ArrayList<>();
    for (int minute = 300; minute > 0; minute--) {
      SessionRef ref =
          add(minute % 5 == 0 ? pi : codex, minute, minute % 3 == 0 ? "a needle" : "hay");
      if (minute % 3 == 0) {
        expected.add(ref);
      }
    }

    List<SessionRef> found = new ArrayList<>();
    String cursor = null;
    do {
      SearchPage page = control.search(page("needle", limit).toBuilder().cursor(cursor).build());
      assertThat(page.hits()).hasSize(Math.min(limit, expected.size() - found.size()));
      page.hits().forEach(hit -> found.add(hit.row().ref()));
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null);

    assertThat(found).isEqualTo(expected);
  }

  @Test
  void aFullPageHasNoCursorIfNothingIsLeft() {
    add(codex, 1, "a needle");

    assertThat(control.search(page("needle", 1)).nextCursor()).isEmpty();
  }

  @Test
  void aCursorServesOnlyItsOwnSearch() {
    add(codex, 1, "a needle");
    add(codex, 2, "a needle");
    String cursor = control.search(page("needle", 1)).nextCursor().orElseThrow();

    assertThatThrownBy(() -> control.search(SearchQuery.builder("other").cursor(cursor).build()))
        .hasMessageContaining("another text");
    assertThatThrownBy(() -> control.list(SessionQuery.builder().cursor(cursor).build()))
        .hasMessageContaining("other filters");
  }

  @Test
  void aSnippetIsOneLineAroundThePhrase() {
    add(codex, 1, "😀".repeat(50) + "\r\n\tSa\u0308ge\nWERK\u001b" + "x".repeat(100));

    String before = "…" + "😀".repeat(28) + " ";
    assertThat(matches(SearchQuery.of("säge\nwerk")))
        .containsExactly(
            SearchMatch.of(
                SearchMatch.Kind.USER,
                before + "Säge WERK " + "x".repeat(59) + "…",
                before.length(),
                before.length() + 9,
                START));
  }

  @Test
  void aHitHasItsLatestMatchesInOrderOrElseItsTitle() {
    add(codex, 1, "a 1", "a 2", "a 3", "other", "a 4");

    assertThat(matches(SearchQuery.of("a ")))
        .extracting(SearchMatch::snippet)
        .containsExactly("a 2", "a 3", "a 4");
    assertThat(matches(SearchQuery.of("TITLE")))
        .containsExactly(SearchMatch.of(SearchMatch.Kind.TITLE, "a title", 2, 7, null));
  }

  @Test
  void toolsAreSearchedOnRequestAndReasoningAndContextNever() {
    SessionRef ref = add(codex, 1);
    Stream.of(SessionEntry.Kind.values())
        .filter(kind -> !kind.isMessage())
        .forEach(kind -> codex.addEntry(ref, SessionEntry.builder(kind, "needle").build()));

    assertThat(matches(SearchQuery.of("needle"))).isEmpty();
    assertThat(matches(SearchQuery.builder("needle").tools(true).build()))
        .extracting(SearchMatch::kind)
        .containsExactly(SearchMatch.Kind.TOOL_CALL, SearchMatch.Kind.TOOL_RESULT);
  }

  @Test
  void aBrokenHarnessIsAProblemBesideTheOthersHits() {
    add(codex, 1, "needle");
    pi.setReadable(false);

    SearchPage page = control.search(SearchQuery.of("needle"));

    assertThat(page.hits()).hasSize(1);
    assertThat(page.problems())
        .extracting(SessionProblem::failure)
        .containsExactly(Optional.of(Reason.STORE_UNREADABLE));
  }

  @Test
  void whatAScanHoldsIsLetGoBeforeEntriesAreRead() {
    add(codex, 1, "needle");
    List<String> steps = new CopyOnWriteArrayList<>();
    HarnessAdapter holding =
        new OtherContents(
            codex,
            (row, content) ->
                new StoredContent() {
                  @Override
                  public boolean mayHold(SearchQuery query, Scan scan) {
                    scan.kept(AutoCloseable.class, "database", () -> () -> steps.add("closed"));
                    return true;
                  }

                  @Override
                  public ConversationReader open(Deadline deadline) {
                    steps.add("read");
                    return content.open(deadline);
                  }
                });

    try (SessionControl own =
        LocalSessionControl.builder().environment(Map.of()).adapters(holding).build()) {
      assertThat(own.search(SearchQuery.of("needle")).hits()).hasSize(1);
    }
    assertThat(steps).containsExactly("closed", "read");
  }

  @Test
  void anEmptyOrOversizedPhraseIsRefusedByName() {
    assertThatThrownBy(() -> SearchQuery.of(" \n"))
        .isInstanceOf(SessionControlException.class)
        .hasMessageStartingWith("text is empty");
    assertThatThrownBy(() -> SearchQuery.of("x".repeat(1001)))
        .hasMessageStartingWith("text must have at most 1000 characters");
    assertThat(matches(SearchQuery.of("x".repeat(1000)))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptOrAClosingStopsTheReaders(boolean closes) throws Exception {
    add(codex, 1, "hay");

    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch stopped = new CountDownLatch(1);
    HarnessAdapter spy =
        new OtherContents(
            codex,
            (row, content) ->
                deadline -> {
                  reading.countDown();
                  try {
                    deadline.pause(Duration.ofMinutes(1), "reading");
                    return content.open(deadline);
                  } finally {
                    stopped.countDown();
                  }
                });
    SessionControl slow = LocalSessionControl.builder().environment(Map.of()).adapters(spy).build();
    try (slow) {
      FutureTask<SearchPage> search = new FutureTask<>(() -> slow.search(SearchQuery.of("needle")));
      Thread caller = new Thread(search);
      caller.start();
      reading.await();

      Runnable stop = closes ? slow::close : caller::interrupt;
      stop.run();

      assertThatThrownBy(search::get)
          .cause()
          .isInstanceOfSatisfying(
              SessionControlException.class,
              e -> assertThat(e.reason()).isEqualTo(Reason.CANCELLED));
      assertThat(stopped.await(10, TimeUnit.SECONDS)).isTrue();
    }
  }
}
