package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the usage of real sessions against what the model handed out. */
class PiUsageIT {
  private static final SessionQuery ALL = SessionQuery.builder().harnesses(HarnessId.PI).build();

  @ParameterizedTest
  @ValueSource(strings = {RealPi.VERSION, RealPi.OLDER})
  void eachCallCountsOnceForTheSessionThatMadeIt(String version, @TempDir Path folder)
      throws Exception {
    try (RealPi pi = new RealPi(folder, version);
        SessionControl control = pi.open()) {
      Ledger ledger = pi.model.keepLedger();
      Files.writeString(
          pi.lab.home.resolve(".pi/agent/settings.json"),
          "{\"compaction\": {\"keepRecentTokens\": 1}}");
      pi.model.script.when(
          "look around", Script.Reply.text("").thinking("hm").calling("read", "{\"path\":\"a\"}"));
      SessionRef source = pi.create("look around");
      SessionRef fork = control.fork(source).ref();
      pi.addTurn(fork, "in the fork", "yes");
      try (PiRpc rpc = new PiRpc(pi, "--session", pi.file(source).orElseThrow().toString())) {
        rpc.say("after a resume");
        rpc.call("compact", Map.of());
      }
      SessionBackup backup = control.backup(source);
      pi.remove(source);
      control.restore(backup);

      // A summary is asked for without tools, and the older release does not store its usage.
      Predicate<JsonNode> summary = request -> request.path("tools").isEmpty();
      Predicate<JsonNode> stored = version.equals(RealPi.OLDER) ? summary.negate() : any -> true;
      Predicate<JsonNode> ofFork = request -> request.toString().contains("in the fork");
      assertThat(ledger.total(summary).total()).isPositive();
      UsageReport report = control.usage(ALL, UsageReport.By.CONVERSATION);
      assertThat(report.problems()).isEmpty();
      assertThat(report.groups())
          .map(group -> group.row().orElseThrow().ref())
          .containsExactly(source, fork);
      assertSpent(report.total(), ledger.total(stored));
      assertSpent(report.groups().get(1), ledger.total(ofFork));
    }
  }

  /** The prices are those that {@link RealPi} gives the model, for a million tokens. */
  private static void assertSpent(UsageGroup group, TokenCounts handedOut) {
    assertThat(Ledger.withoutZeroWrites(group.tokens())).isEqualTo(handedOut);
    double cost =
        handedOut.input().orElseThrow()
            + 4.0 * handedOut.output().orElseThrow()
            + 0.5 * handedOut.cacheRead().orElseThrow();
    assertThat(group.cost().orElseThrow().doubleValue()).isCloseTo(cost / 1e6, within(1e-9));
  }
}
