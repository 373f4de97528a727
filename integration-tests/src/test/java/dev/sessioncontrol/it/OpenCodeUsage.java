package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the tests of usage have in common on both versions of the real OpenCode. */
final class OpenCodeUsage {
  /** A prompt that only the fork is given, so that its requests can be told apart. */
  static final String IN_THE_FORK = "only in the fork";

  static final Predicate<JsonNode> STORED_BY_VERSION_1 =
      request -> !asksForATitle(request) && !compactsInChunks(request);

  private OpenCodeUsage() {}

  /** Has version 1 delegate, compact, fork and restore in an empty store, and returns the fork. */
  static SessionRef assertCountsAfterAForkAndARestore(RealOpenCode openCode, Ledger ledger)
      throws Exception {
    SessionRef fork;
    OpenCodeHistory.prepare(openCode, "bash", "filePath", "task", "subagent_type");
    SessionRef source = openCode.server().create(openCode.lab.project, Map.of());
    openCode.addTurn(source, "delegate it", "ok");
    openCode.model.chatAnswer = "all that was done";
    openCode
        .server()
        .send(
            "POST",
            "/session/" + source.id() + "/summarize",
            openCode.lab.project,
            Map.of("providerID", "mock", "modelID", "echo"));
    openCode.model.chatAnswer = "ok";

    try (SessionControl control = openCode.through(openCode.server()).build()) {
      fork = control.fork(source).ref();
      openCode.addTurn(fork, IN_THE_FORK, "ok");
      assertCounts(openCode, ledger, STORED_BY_VERSION_1, fork);

      control.restore(OpenCodeCopies.trash(control, source));
    }
    openCode.addTurn(source, "carry on", "ok");

    assertCounts(openCode, ledger, STORED_BY_VERSION_1, fork);
    assertThat(ledger.lines())
        .map(Ledger.Line::request)
        .anyMatch(OpenCodeUsage::asksForATitle)
        .anyMatch(OpenCodeUsage::isOfASubagent);
    return fork;
  }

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

  /** Kilo does so for a model whose limit it does not know, and keeps no count of those calls. */
  private static boolean compactsInChunks(JsonNode request) {
    return request.toString().contains("Summarize conversation chunk")
        || request.toString().contains("<partial-summary");
  }

  static boolean isOfASubagent(JsonNode request) {
    return request.toString().contains("child task") && !request.toString().contains("delegate it");
  }
}
