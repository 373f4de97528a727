package dev.sessioncontrol.remote;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A search of every host keeps each host's fate to its own entry. */
@Timeout(60)
class CatalogSearchTest {
  private static final SearchQuery FLAKY = SearchQuery.of("flaky");
  private static final SearchHit HIT =
      SearchHit.of(
          SessionRow.builder(SessionRef.of(HarnessId.PI, "a"), Instant.EPOCH).build(),
          List.of(SearchMatch.of(SearchMatch.Kind.USER, "flaky", 0, 5, null)));
  private static final SearchPage ONE_HIT = SearchPage.of(List.of(HIT), null, List.of());

  @TempDir Path folder;

  private static SessionControl failing(RuntimeException failure) {
    return Searching.by(
        () -> {
          throw failure;
        });
  }

  private static SessionControl overSocket(Path socket) {
    return RemoteSessionControl.overSocket(socket).build();
  }

  @Test
  void failedHostsStandBesideTheOthersHits() throws IOException {
    SearchQuery one = FLAKY.toBuilder().filters(SessionQuery.builder().limit(1).build()).build();
    Listener hung = Listener.onSocket(folder.resolve("hung"), Listener.hanging());
    try (hung;
        Catalog catalog =
            Catalog.builder()
                .local(Searching.by(() -> ONE_HIT))
                .host("dead", overSocket(folder.resolve("dead")))
                .host("hung", overSocket(folder.resolve("hung")))
                .host("old", failing(SessionControlException.of(Reason.NO_DOOR, "secret")))
                .host("rude", failing(new IllegalStateException("secret")))
                .host(
                    "wordy", Searching.by(() -> SearchPage.of(List.of(HIT, HIT), null, List.of())))
                .timeout(Duration.ofMillis(400))
                .build()) {
      List<HostHits> hosts = catalog.search(one);

      assertThat(hosts)
          .map(HostHits::toString)
          .containsExactly(
              "local: 1 hits",
              "dead: UNREACHABLE",
              "hung: TIMED_OUT",
              "old: NO_DOOR",
              "rude: DOOR_FAILED",
              "wordy: DOOR_FAILED");
      assertThat(CatalogJson.writeHits(hosts).replace('"', '\''))
          .startsWith("{'hosts':[{'host':'local','kind':'local','connected':true,'hits':[{'row':")
          .contains(
              "{'host':'dead','kind':'remote','connected':false,'hits':[],'problems':[],'error':")
          .doesNotContain("secret");
    }
  }

  @Test
  void aSlowHostIsWaitedForAndHoldsUpNoOther() {
    CompletableFuture<HostHits> first = new CompletableFuture<>();
    SessionControl slow =
        Searching.by(
            () -> {
              first.get();
              Thread.sleep(50);
              return ONE_HIT;
            });
    try (Catalog catalog =
        Catalog.builder()
            .local(slow)
            .host("quick", Searching.by(() -> ONE_HIT))
            .timeout(Duration.ofMillis(1))
            .build()) {
      assertThat(catalog.search(FLAKY, first::complete))
          .containsExactly(HostHits.of("local", ONE_HIT), HostHits.of("quick", ONE_HIT));
      assertThat(first.join().host()).isEqualTo("quick");
    }
  }

  @Test
  void anInterruptEndsTheSearches() throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    try (Catalog catalog = Catalog.builder().local(Searching.untilInterrupted(ended)).build()) {
      assertThat(assertThrows(SessionControlException.class, () -> catalog.search(FLAKY)).reason())
          .isEqualTo(Reason.CANCELLED);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(ended.await(30, SECONDS)).isTrue();
    }
  }

  @Test
  void aHostPastTheHundredthIsNamedAndNotAsked() {
    Catalog.Builder builder = Catalog.builder();
    IntStream.rangeClosed(100, 200)
        .forEach(i -> builder.host("h" + i, Searching.by(() -> ONE_HIT)));
    try (Catalog catalog = builder.build()) {
      assertThat(catalog.search(FLAKY))
          .hasSize(101)
          .filteredOn(host -> host.page().hits().isEmpty())
          .map(HostHits::toString)
          .containsExactly("h200: BAD_ARGUMENT");
    }
  }

  @Test
  void oneCursorCannotServeAllHosts() {
    try (Catalog catalog = Catalog.builder().build()) {
      assertThatThrownBy(() -> catalog.search(FLAKY.toBuilder().cursor("c").build()))
          .hasMessageContaining("cursor must be unset");
    }
  }
}
