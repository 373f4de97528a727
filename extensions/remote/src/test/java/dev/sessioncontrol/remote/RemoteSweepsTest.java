package dev.sessioncontrol.remote;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What the contract leaves out of a search and a count: slow hosts, older ones, and large answers.
 */
@Timeout(60)
class RemoteSweepsTest {
  private static final Duration BRIEF = Duration.ofMillis(400);
  private static final SearchQuery FLAKY = SearchQuery.of("flaky");
  private static final SessionQuery ALL = SessionQuery.builder().build();
  private static final SearchPage NOTHING = SearchPage.of(List.of(), null, List.of());

  @TempDir Path folder;

  private static String ending(Runnable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call::run);
    return error.reason() + " " + error.effect() + " " + error.getMessage();
  }

  @Test
  void aSearchOutlastsTheTimeoutWhileTheHostAnswers() throws IOException {
    SessionControl slow =
        Searching.by(
            () -> {
              Thread.sleep(BRIEF.toMillis() * 5 / 2);
              return NOTHING;
            });
    try (Served served = new Served(Served.USUAL, folder, slow)) {
      try (SessionControl warm = served.remote.build()) {
        assertThat(warm.search(FLAKY)).isEqualTo(NOTHING);
      }
      try (SessionControl remote = served.remote.timeout(BRIEF).build()) {
        assertThat(remote.search(FLAKY)).isEqualTo(NOTHING);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Served.Transport.class)
  void anInterruptEndsTheSearchOnTheHost(Served.Transport transport) throws Exception {
    CountDownLatch ended = new CountDownLatch(1);
    try (Served served = new Served(transport, folder, Searching.untilInterrupted(ended));
        SessionControl remote = served.remote.build()) {
      assertThat(ending(() -> remote.search(FLAKY))).startsWith("CANCELLED NONE");
      assertThat(Thread.interrupted()).isTrue();
      assertThat(ended.await(30, SECONDS)).isTrue();
    }
  }

  @Test
  void aHostOfTheFirstReleaseHasNeither() throws IOException {
    Path socket = folder.resolve("host");
    Listener host =
        Listener.onSocket(
            socket,
            Listener.answering(
                "{'id':1,'error':{'code':-32601,'data':{'kind':'unsupported','reason':'TOO_OLD','effect':'NONE','message':'There"
                    + " is no method.'}}}\n"));
    try (host;
        SessionControl remote = RemoteSessionControl.overSocket(socket).build()) {
      assertThat(ending(() -> remote.search(FLAKY)))
          .startsWith("NO_DOOR NONE")
          .contains("has no search");
      assertThat(ending(() -> remote.usage(ALL, UsageReport.By.DAY)))
          .startsWith("NO_DOOR NONE")
          .contains("has no usage");
    }
  }

  @Test
  void whatTheServerSplitsArrivesWhole() throws IOException {
    InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));
    for (int i = 0; i < 5003; i++) {
      harness.add("flaky " + i);
    }
    SearchQuery most = FLAKY.toBuilder().filters(ALL.toBuilder().limit(5002).build()).build();
    try (Served served = new Served(Served.USUAL, folder, harness);
        SessionControl remote = served.remote.build()) {
      SearchPage page = remote.search(most);
      UsageReport report =
          remote.usage(ALL.toBuilder().cursor("of a listing").build(), UsageReport.By.CONVERSATION);

      assertThat(page.hits()).hasSize(5002);
      assertThat(page).isEqualTo(served.local.search(most));
      assertThat(report.groups()).hasSize(5003);
      assertThat(report).isEqualTo(served.local.usage(ALL, UsageReport.By.CONVERSATION));
    }
  }
}
