package dev.sessioncontrol.remote;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The catalog's rules, on hosts that are scripted in this process. */
class CatalogTest {
  private static final CatalogQuery ALL = CatalogQuery.builder().build();

  private static SessionRow.Builder row(String id) {
    return SessionRow.builder(SessionRef.of(HarnessId.CODEX, id), Instant.EPOCH).title(id);
  }

  private static SessionPage page(String cursor, SessionRow.Builder... rows) {
    return SessionPage.builder()
        .sessions(Stream.of(rows).map(SessionRow.Builder::build).toList())
        .nextCursor(cursor)
        .build();
  }

  private static SessionControl host(Function<SessionQuery, SessionPage> list) {
    return (SessionControl)
        Proxy.newProxyInstance(
            CatalogTest.class.getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) ->
                method.getName().equals("list") ? list.apply((SessionQuery) arguments[0]) : null);
  }

  private static HostPage entry(SessionPage page, SessionQuery.Builder query) {
    try (Catalog catalog = Catalog.builder().host("a", host(asked -> page)).build()) {
      return catalog.list(CatalogQuery.builder().perHost(query.build()).build()).hosts().get(0);
    }
  }

  @Test
  void localIsFirstAndEachHostGetsItsOwnCursorOnly() {
    SessionControl echo =
        host(query -> page(query.cursor().map(cursor -> cursor + "+").orElse(null)));
    try (Catalog catalog =
        Catalog.builder()
            .host("Zed", echo)
            .host("alpha", echo)
            .host("other", echo)
            .local(echo)
            .build()) {
      CatalogPage page =
          catalog.list(
              CatalogQuery.builder()
                  .hosts(List.of("Zed", " alpha ", "alpha", "local", "nobody"))
                  .cursors(Map.of("Zed", "z", "local", "l"))
                  .build());

      assertThat(page.hosts()).extracting(HostPage::host).containsExactly("local", "alpha", "Zed");
      assertThat(page.nextCursors()).isEqualTo(Map.of("Zed", "z+", "local", "l+"));
    }
  }

  @Test
  void aHostThatFailsOnALaterPageIsTriedOnceMore() {
    assertThat(everyRow(Set.of(2))).containsExactly("0", "1", "2", "3", "4");
    assertThat(everyRow(Set.of(2, 4))).containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void aLoopOverPagesEndsIfAHostStaysBroken() {
    assertThat(everyRow(Set.of(2, 3))).containsExactly("0", "1");
    assertThat(everyRow(Set.of(1))).isEmpty();
  }

  @Test
  void aHostThatIsLateForALaterPageIsTriedOnceMore() {
    CompletableFuture<SessionPage> slow = new CompletableFuture<>();
    CatalogQuery second = ALL.toBuilder().cursors(Map.of("slow", "c".repeat(4096))).build();
    try (Catalog catalog =
        Catalog.builder()
            .host("slow", host(query -> slow.join()))
            .timeout(Duration.ofMillis(50))
            .build()) {
      Map<String, String> cursors = catalog.list(second).nextCursors();

      assertThat(cursors).containsOnlyKeys("slow");
      assertThat(catalog.list(ALL.toBuilder().cursors(cursors).build()).nextCursors()).isEmpty();
      slow.complete(page(null));
    }
  }

  /** Pages by two through a host of five rows, of whose calls those of these numbers fail. */
  private static List<String> everyRow(Set<Integer> failing) {
    AtomicInteger calls = new AtomicInteger();
    SessionControl flaky =
        host(
            query -> {
              if (failing.contains(calls.incrementAndGet())) {
                throw SessionControlException.of(Reason.UNREACHABLE, "Down.");
              }
              int from = Integer.parseInt(query.cursor().orElse("0"));
              return from == 4
                  ? page(null, row("4"))
                  : page("" + (from + 2), row("" + from), row("" + (from + 1)));
            });
    List<String> ids = new ArrayList<>();
    try (Catalog catalog = Catalog.builder().host("b", flaky).build()) {
      Map<String, String> cursors = Map.of();
      do {
        CatalogPage page = catalog.list(ALL.toBuilder().cursors(cursors).build());
        page.hosts().get(0).sessions().forEach(row -> ids.add(row.ref().id()));
        cursors = page.nextCursors();
      } while (!cursors.isEmpty());
    }
    return ids;
  }

  @Test
  void hostsPastAHundredAreNamedAndNeverCalled() {
    AtomicInteger calls = new AtomicInteger();
    SessionControl counting = host(query -> page("c" + calls.incrementAndGet()));
    Catalog.Builder builder = Catalog.builder().local(host(query -> page(null)));
    IntStream.range(100, 220).forEach(number -> builder.host("h" + number, counting));
    try (Catalog catalog = builder.build()) {
      CatalogPage page = catalog.list(ALL);

      assertThat(page.hosts()).hasSize(100);
      assertThat(calls).hasValue(99);
      assertThat(page.notAsked()).hasSize(21).startsWith("h199");
    }
  }

  @Test
  void aQueryPastABoundIsRefused() {
    CatalogQuery.Builder builder = CatalogQuery.builder();
    List<String> tooMany = IntStream.range(0, 101).mapToObj(number -> "h" + number).toList();
    builder.perHost(SessionQuery.builder().limit(100).search("x".repeat(500)).build());
    builder.cursors(Map.of("a", "x".repeat(4096)));

    for (SessionQuery.Builder query :
        List.of(
            SessionQuery.builder().limit(101),
            SessionQuery.builder().search("x".repeat(501)),
            SessionQuery.builder().state(SessionQuery.State.ALL),
            SessionQuery.builder().cursor("c"))) {
      assertThatThrownBy(() -> builder.perHost(query.build()))
          .isInstanceOf(SessionControlException.class);
    }
    assertThatThrownBy(() -> builder.hosts(tooMany)).hasMessageContaining("At most 100");
    assertThatThrownBy(() -> builder.hosts(List.of("remote:x"))).hasMessageContaining("'remote:x'");
    assertThatThrownBy(() -> builder.cursors(tooMany.stream().collect(toMap(id -> id, id -> "c"))))
        .hasMessageContaining("At most 100");
    assertThatThrownBy(() -> builder.cursors(Map.of("far", "x".repeat(4097))))
        .hasMessageContaining("cursor of far");
    assertThatThrownBy(() -> Catalog.builder().host("Local", host(query -> null)))
        .hasMessageContaining("this host's");
  }

  @Test
  void anUnsoundPageFailsWholeAndShowsNothingOfItself() {
    for (SessionPage page :
        List.of(
            page(null, row("a"), row("b").archived(true)),
            page(null, row("a"), row("b"), row("c")),
            page(null, row("x".repeat(257))),
            page("x".repeat(4097), row("a")))) {
      assertThat(entry(page, SessionQuery.builder().limit(2)))
          .isEqualTo(
              HostPage.failed(
                  "a", Reason.DOOR_FAILED, "The host failed, or its answer was not a sound page."));
    }
  }

  @Test
  void theSearchIsAppliedAgainAndLongFieldsAreLeftOut() {
    SessionPage page =
        page("c", row("Café").cwd("/".repeat(4097)).model("m".repeat(501)), row("other"));

    HostPage entry = entry(page, SessionQuery.builder().search("CAFÉ"));

    assertThat(entry.sessions()).containsExactly(row("Café").build());
    assertThat(entry.nextCursor()).contains("c");
  }

  @Test
  void aFailureStaysInItsEntryWithoutItsCause() {
    SessionControl offline =
        host(
            query -> {
              throw SessionControlException.of(Reason.UNREACHABLE, "secret");
            });
    try (Catalog catalog =
        Catalog.builder().local(host(query -> page("c", row("a")))).host("far", offline).build()) {
      assertThat(CatalogJson.write(catalog.list(ALL)).replace('"', '\''))
          .isEqualTo(
              "{'hosts':[{'host':'local','kind':'local','connected':true,'sessions':[{'harness':'codex','id':'a','title':'a',"
                  + "'updated_at':'1970-01-01T00:00:00Z','archived':false}],'next_cursor':'c','problems':[]},"
                  + "{'host':'far','kind':'remote','connected':false,'sessions':[],'problems':[],'error':{'kind':'failed','reason':'UNREACHABLE','effect':'NONE','message':'The"
                  + " host could not be reached.'}}]}");
    }
  }

  @Test
  void aLatePageGoesToTheCallbackAndItsPlaceholderDoesNot() throws Exception {
    CompletableFuture<SessionPage> slow = new CompletableFuture<>();
    BlockingQueue<HostPage> late = new LinkedBlockingQueue<>();
    try (Catalog catalog =
        Catalog.builder()
            .host("slow", host(query -> slow.join()))
            .timeout(Duration.ofMillis(50))
            .build()) {
      assertThat(catalog.list(ALL, late::add).hosts().get(0).failure()).contains(Reason.TIMED_OUT);
      slow.complete(page(null, row("a")));

      assertThat(late.take()).isEqualTo(HostPage.of("slow", slow.get()));
    }
    assertThat(late).isEmpty();
  }
}
