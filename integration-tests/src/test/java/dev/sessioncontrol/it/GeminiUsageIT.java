package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the usage of the real Gemini CLI's conversations with what the mock handed out. */
class GeminiUsageIT {
  @Test
  void eachCallCountsOnceAfterASubagentAResumeAForkAndARestore(@TempDir Path folder)
      throws Exception {
    try (RealGemini gemini = new RealGemini(folder);
        SessionControl control = gemini.lab.control().build()) {
      gemini.lab.environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
      Ledger ledger = gemini.model.keepLedger();
      gemini.model.delegateOn("Delegate");
      String id = "5ba9e000-0000-4000-8000-000000000000";
      gemini.lab.run(gemini.program(), "--yolo", "--session-id", id, "-p", "Delegate").succeeded();
      gemini.lab.run(gemini.program(), "--resume", id, "-p", MockGeminiApi.USE_A_TOOL).succeeded();
      SessionRef ref = RealGemini.ref(id);
      TokenCounts ofSource = ledger.total();
      assertThat(ledger.lines()).hasSize(5);
      assertThat(tokens(control)).containsOnly(entry(id, ofSource));

      String fork = control.fork(ref).session();
      gemini.lab.run(gemini.program(), "--resume", fork, "-p", "in the fork").succeeded();
      TokenCounts ofFork = ledger.total(request -> request.toString().contains("in the fork"));
      assertThat(tokens(control)).containsOnly(entry(id, ofSource), entry(fork, ofFork));

      SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
      SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
      TokenCounts ofMainAgent =
          ledger.total(request -> !request.path("tools").toString().contains("complete_task"));
      assertThat(ofMainAgent).isNotEqualTo(ledger.total());
      assertThat(tokens(control)).containsOnly(entry(fork, ofMainAgent));

      control.restore(backup);
      assertThat(tokens(control)).containsOnly(entry(id, ofSource), entry(fork, ofFork));
    }
  }

  private static Map<String, TokenCounts> tokens(SessionControl control) {
    UsageReport report =
        control.usage(
            SessionQuery.builder().harnesses(HarnessId.GEMINI).build(),
            UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    return report.groups().stream()
        .collect(Collectors.toMap(group -> group.key().orElseThrow(), UsageGroup::tokens));
  }
}
