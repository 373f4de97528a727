package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HermesSearchTest extends OnFakeHermes {
  @Test
  void wordsThatTheReaderJoinsAreFound() {
    database
        .add("memory", 100)
        .say("memory", "user", "flam<memory-context>\nx\n</memory-context>ingo", 110);
    database
        .add("summary", 200)
        .say(
            "summary",
            "user",
            "[PRIOR CONTEXT] peli[END OF PRIOR CONTEXT][CONTEXT SUMMARY]: s --- END OF CONTEXT"
                + " SUMMARY ---can",
            210);

    assertThat(hits("flamingo", false)).containsExactly("memory");
    assertThat(hits("pelican", false)).containsExactly("summary");
  }

  @Test
  void escapedPartsAndCallsAreFound() {
    database
        .add("A", 100)
        .say(
            "A",
            "user",
            "\0json:[{\"type\":\"text\",\"text\":\"\\u6570\\u636e \\u0068eron\"}]",
            110);
    database.sql(
        "UPDATE messages SET tool_calls = ? WHERE role = 'assistant'",
        "[{\"function\":{\"name\":\"t\",\"arguments\":\"{\\\"q\\\":\\\"\\u043e\\u0441\\u0430\\\"}\"}}]");

    assertThat(hits("数据 Heron", false)).containsExactly("A");
    assertThat(hits("ОСА", true)).containsExactly("A");
    assertThat(hits("ОСА", false)).isEmpty();
  }

  @Test
  void whatWasTypedDuringATurnIsFoundAfterAResultOfAnyLength() {
    String typed = "\n\n[OUT-OF-BAND USER MESSAGE]\nuse the ladder\n[/OUT-OF-BAND USER MESSAGE]";
    database.add("short", 100).say("short", "tool", "output" + typed, 110);
    database.add("long", 200).say("long", "tool", "output ".repeat(50_000) + typed, 210);

    assertThat(hits("the ladder", false)).containsExactly("long", "short");
    assertThat(hits("the ladder", true)).containsExactly("long", "short");
    assertThat(hits("output", false)).isEmpty();
  }

  @Test
  void damagedPartsAndCallsAreProblems() {
    database
        .add("calls", 100)
        .sql("UPDATE messages SET tool_calls = '[{' WHERE role = 'assistant'");
    database.add("parts", 200).say("parts", "user", "\0json:[{", 210);

    assertThat(control.search(SearchQuery.builder("absent").tools(true).build()).problems())
        .hasSize(2)
        .allMatch(problem -> problem.message().contains("a damaged column"));
  }

  @Test
  void aChainIsOneHitAndEachProfileIsSearchedInItsOwnDatabase() {
    database.addChainAndBranch().say("A", "user", "a stork", 110);
    hermes.profile("work").add("C", 900).add("W", 800).say("W", "user", "a stork", 810);

    assertThat(hits("stork", false)).containsExactly("W", "C");
  }

  @Test
  void conversationsThatOnlyADashboardHasAreAProblem(@TempDir Path elsewhere) {
    database.add("A", 100);
    for (Map<String, String> environment :
        List.of(Map.<String, String>of(), Map.of("HOME", elsewhere.toString()))) {
      try (SessionControl homeless =
          hermes
              .control()
              .environment(environment)
              .endpoint(HarnessId.HERMES, hermes.dashboard.url())
              .credentials(HarnessId.HERMES, Credentials.bearer(FakeDashboard.TOKEN))
              .build()) {
        assertThat(homeless.search(SearchQuery.of("prompt")).problems())
            .isEqualTo(
                homeless.usage(SessionQuery.builder().build(), UsageReport.By.HARNESS).problems())
            .singleElement()
            .asString()
            .contains("not through baseUrl");
      }
    }
  }

  private List<String> hits(String phrase, boolean tools) {
    SearchPage page = control.search(SearchQuery.builder(phrase).tools(tools).build());
    assertThat(page.problems()).isEmpty();
    return page.hits().stream().map(hit -> hit.row().ref().id()).toList();
  }
}
