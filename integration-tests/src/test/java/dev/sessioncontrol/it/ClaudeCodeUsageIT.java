package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the usage of real conversations against what the model handed out. */
class ClaudeCodeUsageIT {
  private static final SessionQuery ALL =
      SessionQuery.builder().harnesses(HarnessId.CLAUDE_CODE).build();

  @AutoClose private RealClaude claude;
  private Ledger ledger;

  /** The conversation that made each request, unless its answer is stored in none. */
  private final IdentityHashMap<JsonNode, SessionRef> askers = new IdentityHashMap<>();

  private final Map<SessionRef, Double> costs = new HashMap<>();

  /** The running total that Claude Code last reported in each conversation. */
  private final Map<SessionRef, Double> totals = new HashMap<>();

  @Test
  void eachCallAndItsCostCountOnceForTheConversationThatMadeIt(@TempDir Path folder)
      throws Exception {
    claude = new RealClaude(folder);
    ledger = claude.model.keepLedger();
    claude.model.script.when(
        "SPAWN",
        Script.Reply.text("asking")
            .thinking("a task for another")
            .calling(
                "Agent",
                "{\"description\":\"child\",\"prompt\":\"a task\",\"run_in_background\":false}"));
    try (SessionControl control = claude.open()) {
      SessionRef source = run(0, "SPAWN", "--allowedTools=Agent");
      assertThat(ledger.lines()).as("two calls around the subagent's").hasSize(3);
      resume(source, "again");
      SessionRef cliFork = resume(source, "in the fork", "--fork-session");
      SessionRef sdkFork =
          RealClaude.ref(claude.sdk("forkSession", source.id()).path("sessionId").asText());
      resume(sdkFork, "in the SDK's fork");
      SessionRef unused = control.fork(source).ref();
      resume(source, "after the forks");
      resume(cliFork, "in the fork's fork", "--fork-session");
      assertCounted(control);

      int before = ledger.lines().size();
      resume(source, "/compact");
      List<Ledger.Line> compacting = ledger.lines().subList(before, ledger.lines().size());
      assertThat(compacting).isNotEmpty();
      compacting.forEach(line -> askers.remove(line.request()));
      resume(source, "in a fork after the compaction", "--fork-session");
      UsageReport report = assertCounted(control);
      assertThat(groupOf(unused, report).tokens().total()).isZero();
      assertThat(groupOf(unused, report).cost()).isEmpty();
      assertThat(control.usage(ALL, UsageReport.By.MODEL).groups())
          .filteredOn(group -> group.cost().isPresent() || group.tokens().total() > 0)
          .map(group -> group.key().orElseThrow())
          .containsExactly("mock");

      SessionBackup backup = control.backup(source);
      control.delete(source);
      assertThat(control.usage(ALL, UsageReport.By.HARNESS).total()).isNotEqualTo(report.total());
      control.restore(backup);
      assertCounted(control);
    }
  }

  private UsageReport assertCounted(SessionControl control) {
    UsageReport report = control.usage(ALL, UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    assertThat(report.total().tokens()).isEqualTo(ledger.total(askers::containsKey));
    costs.forEach(
        (ref, cost) -> {
          UsageGroup group = groupOf(ref, report);
          assertThat(group.tokens())
              .isEqualTo(ledger.total(request -> ref.equals(askers.get(request))));
          assertThat(group.cost().map(BigDecimal::doubleValue).orElseThrow())
              .isPositive()
              .isCloseTo(cost, within(1e-9));
        });
    return report;
  }

  private static UsageGroup groupOf(SessionRef ref, UsageReport report) {
    return report.groups().stream()
        .filter(group -> group.row().orElseThrow().ref().equals(ref))
        .findAny()
        .orElseThrow();
  }

  private SessionRef resume(SessionRef ref, String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("--resume", ref.id()));
    all.addAll(List.of(arguments));
    return run(totals.getOrDefault(ref, 0.0), all.toArray(String[]::new));
  }

  /** Runs a turn that starts from a total, and notes what its conversation spent. */
  private SessionRef run(double total, String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("-p", "--output-format=json"));
    all.addAll(List.of(arguments));
    int before = ledger.lines().size();
    JsonNode result = claude.lab.run(claude.program, all.toArray(String[]::new)).succeeded().json();
    SessionRef ref = RealClaude.ref(result.path("session_id").asText());
    ledger.lines().stream().skip(before).forEach(line -> askers.put(line.request(), ref));
    double now = result.path("total_cost_usd").asDouble();
    totals.put(ref, now);
    costs.merge(ref, now - total, Double::sum);
    return ref;
  }
}
