package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.it.Script.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares usage with what the mock model handed out to a real Codex. */
class CodexUsageIT {
  /** Whichever release begins the history, the current one carries it on. */
  @ParameterizedTest
  @ValueSource(strings = {RealCodex.CURRENT, "0.140.0", "0.135.0"})
  void everyCallCountsOnce(String version, @TempDir Path folder) throws Exception {
    try (RealCodex codex = new RealCodex(folder, version)) {
      Ledger ledger = codex.model.keepLedger();
      SessionRef thread = codex.create("first");
      codex.addTurn(thread, "after a resume", "ok");
      SessionRef fork = branchOut(codex, thread, version, "in the early fork");
      codex.lab.putFirstOnPath(RealCodex.program(RealCodex.CURRENT).getParent());
      SessionRef lateFork =
          version.equals(RealCodex.CURRENT)
              ? fork
              : branchOut(codex, thread, RealCodex.CURRENT, "in the late fork");

      ForeignConversation foreign = new ForeignConversation();
      try (SessionControl control =
          codex.lab.control().adapters(foreign.harness, codex.adapter()).build()) {
        assertThat(tokens(usage(control).total())).isEqualTo(ledger.total());
        assertThat(tokensOf(fork, control))
            .isEqualTo(ledger.total(request -> request.toString().contains("in the early fork")));

        SessionBackup ofFork = CodexCopyIT.trash(control, lateFork);
        control.restore(CodexCopyIT.trash(control, thread));
        control.restore(ofFork);
        control.mutate(SessionVerb.FORK, foreign.to(HarnessId.CODEX, codex.lab.project).build());

        assertThat(tokens(usage(control).total()))
            .as("after a restore and an import")
            .isEqualTo(ledger.total());
      }
    }
  }

  /**
   * Spawns an agent, compacts, reviews and undoes a turn. Returns a fork that has had turns too.
   */
  private static SessionRef branchOut(
      RealCodex codex, SessionRef source, String version, String inFork) throws IOException {
    codex.model.script.when(
        "DELEGATE",
        Reply.text("")
            .calling("spawn_agent", "{\"message\":\"child task\",\"fork_context\":true}"));
    String thread = source.id();
    try (CodexClient client = new CodexClient(codex.lab, RealCodex.program(version))) {
      client.call("thread/resume", Map.of("threadId", thread));
      client.turn(thread, "before the child");
      client.turn(thread, "DELEGATE");
      client.awaitChildOf(thread);
      client.runTurn("thread/compact/start", Map.of("threadId", thread));
      client.review(thread);
      String undone = client.turn(thread, "undone");
      String fork =
          client.call("thread/fork", Map.of("threadId", thread)).at("/thread/id").asText();
      client.turn(fork, inFork);
      if (!version.equals(RealCodex.CURRENT)) {
        client.call("thread/rollback", Map.of("threadId", thread, "numTurns", 1));
      } else if (codex.program.equals(RealCodex.program(version))) {
        client.call("thread/revert", Map.of("threadId", thread, "beforeTurnId", undone));
      }
      client.turn(thread, "instead");
      return RealCodex.ref(fork);
    }
  }

  private static UsageReport usage(SessionControl control) {
    UsageReport report =
        control.usage(
            SessionQuery.builder().harnesses(HarnessId.CODEX).build(), UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    return report;
  }

  private static TokenCounts tokensOf(SessionRef ref, SessionControl control) {
    return tokens(
        usage(control).groups().stream()
            .filter(group -> group.row().orElseThrow().ref().equals(ref))
            .findFirst()
            .orElseThrow());
  }

  private static TokenCounts tokens(UsageGroup group) {
    return Ledger.withoutZeroWrites(group.tokens());
  }
}
