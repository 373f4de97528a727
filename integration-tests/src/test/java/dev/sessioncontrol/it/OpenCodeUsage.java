package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import java.util.List;
import java.util.function.Predicate;

/** What the tests of usage have in common on both versions of the real OpenCode. */
final class OpenCodeUsage {
  /** A prompt that only the fork is given, so that its requests can be told apart. */
  static final String IN_THE_FORK = "only in the fork";

  private OpenCodeUsage() {}

  /**
   * Compares the total and the fork's part with the ledger, in the database and through the server.
   *
   * @param stored tells the requests whose tokens OpenCode keeps
   */
  static void assertCounts(
      RealOpenCode openCode, Ledger ledger, Predicate<JsonNode> stored, SessionRef fork)
      throws Exception {
    TokenCounts ofFork = ledger.total(request -> request.toString().contains(IN_THE_FORK));
    try (SessionControl local = openCode.open();
        SessionControl served = openCode.through(openCode.server()).build()) {
      for (SessionControl control : List.of(local, served)) {
        UsageReport report =
            control.usage(
                SessionQuery.builder().harnesses(fork.harness()).build(),
                UsageReport.By.CONVERSATION);

        assertThat(report.problems()).isEmpty();
        assertThat(Ledger.withoutZeroWrites(report.total().tokens()))
            .isEqualTo(ledger.total(stored));
        assertThat(report.total().cost()).isEmpty();
        assertThat(report.groups())
            .filteredOn(group -> group.key().orElseThrow().equals(fork.id()))
            .map(group -> Ledger.withoutZeroWrites(group.tokens()))
            .containsExactly(ofFork);
      }
    }
  }

  /** Knows the words of either version. */
  static boolean asksForATitle(JsonNode request) {
    String system = request.at("/messages/0").toString();
    return system.contains("title generator") || system.contains("You name conversations");
  }

  static boolean isOfASubagent(JsonNode request) {
    return request.toString().contains("child task") && !request.toString().contains("delegate it");
  }
}
