package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Compares the usage of a real OpenClaw with what the mock model handed out. It has an agent to
 * itself on the gateway of {@link OpenClawHistoryIT}.
 */
abstract class OpenClawUsage {
  private static final String AGENT = "spender";
  private static final SessionQuery OF_AGENT =
      SessionQuery.builder().harnesses(HarnessId.OPENCLAW).profile(AGENT).build();

  private final RealOpenClaw openClaw;

  OpenClawUsage(RealOpenClaw openClaw) {
    this.openClaw = openClaw;
  }

  @Test
  void everyStoredCallCountsOnceThroughASubagentAForkARewindAndAReset() throws Exception {
    try (SessionControl local = openClaw.control(false);
        SessionControl remote = openClaw.control(true)) {
      Ledger ledger = openClaw.model.keepLedger();
      SessionRef source = openClaw.create(AGENT, "source");
      OpenClawHistory history = new OpenClawHistory(openClaw, source);
      openClaw.model.script.when("at length", Script.Reply.text("compressible ".repeat(500)));
      openClaw.say(source, "answer at length");
      history.askAHelper();
      // OpenClaw does not store its calls for a title or a summary, which offer no tools.
      Predicate<JsonNode> isTurn =
          request -> !request.path("tools").isEmpty() && request.toString().contains(AGENT);
      TokenCounts beforeFork = ledger.total(isTurn);

      SessionRef fork = local.fork(source).ref();
      openClaw.say(fork, "only in the fork");
      Predicate<JsonNode> ofFork =
          isTurn.and(request -> request.toString().contains("only in the fork"));
      for (SessionControl control : List.of(local, remote)) {
        assertThat(spent(control, OF_AGENT))
            .isEqualTo(Map.of(source, beforeFork, fork, ledger.total(ofFork)));
        assertThat(usage(control).problems()).isEmpty();
      }
      assertThat(
              Lab.sql(
                  openClaw.database(AGENT),
                  "SELECT seq FROM transcript_events WHERE event_json IS NULL"))
          .as("compressed events")
          .isNotEmpty();
      PlainSearch.of(local, HarnessId.OPENCLAW).assertFinds(local, "COMPRESSIBLE");

      openClaw.say(source, "a wrong turn");
      openClaw.call(
          "sessions.rewind",
          Map.of("sessionKey", source.id(), "entryId", history.idOf("a wrong turn")));
      openClaw.call("sessions.compact", Map.of("key", source.id()));
      local.mutate(SessionVerb.RESET, SessionMutation.of(source));
      openClaw.say(source, "after the reset");

      assertThat(spent(local, OF_AGENT))
          .isEqualTo(
              Map.of(
                  source, ledger.total(isTurn.and(ofFork.negate())), fork, ledger.total(ofFork)));
      assertThat(usage(local).problems()).isEmpty();
      assertThat(usage(remote).problems())
          .anyMatch(problem -> problem.message().contains("before a reset"));
    }
  }

  private static UsageReport usage(SessionControl control) {
    return control.usage(OF_AGENT, UsageReport.By.CONVERSATION);
  }

  /** Leaves out the main conversation, which OpenClaw makes by itself. */
  static Map<SessionRef, TokenCounts> spent(SessionControl control, SessionQuery query) {
    return control.usage(query, UsageReport.By.CONVERSATION).groups().stream()
        .filter(group -> group.tokens().total() > 0)
        .collect(
            Collectors.toMap(
                group -> group.row().orElseThrow().ref(),
                group -> Ledger.withoutZeroWrites(group.tokens())));
  }
}
