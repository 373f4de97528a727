package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the usage of the real Grok's sessions with what the mock handed out. */
class GrokUsageIT {
  private static final String IN_THE_FORK = "in the fork";

  @Test
  void eachCallCountsOnceAfterSubagentsAResumeAForkAndARestore(@TempDir Path folder)
      throws Exception {
    try (RealGrok grok = new RealGrok(folder);
        SessionControl control = grok.open()) {
      Ledger ledger = grok.model.keepLedger();
      SessionRef ref = converse(grok);
      grok.addTurn(ref, "resumed", "ok");
      TokenCounts ofSource = ledger.total(GrokUsageIT::isStored);
      assertThat(ofSource).isNotEqualTo(ledger.total());
      assertThat(tokens(control)).containsOnly(entry(ref.id(), ofSource));

      SessionRef fork = SessionRef.of(HarnessId.GROK, control.fork(ref).session());
      grok.addTurn(fork, IN_THE_FORK, "ok");
      TokenCounts ofFork =
          ledger.total(request -> isStored(request) && request.toString().contains(IN_THE_FORK));
      assertThat(tokens(control)).containsOnly(entry(ref.id(), ofSource), entry(fork.id(), ofFork));

      SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
      SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
      assertThat(tokens(control))
          .containsOnly(entry(fork.id(), ledger.total(GrokUsageIT::isStored)));

      control.restore(backup);
      assertThat(tokens(control)).containsOnly(entry(ref.id(), ofSource), entry(fork.id(), ofFork));
    }
  }

  /** Makes a session with a rewound turn, a subagent, and another in the background. */
  private static SessionRef converse(RealGrok grok) throws Exception {
    grok.model.script.when(
        "Behind",
        Script.Reply.text("Started.")
            .calling(
                "spawn_subagent",
                "{\"prompt\":\"errand\",\"description\":\"errand\",\"background\":true}"));
    try (AcpEditor editor =
        new AcpEditor(grok.lab, grok.program.toString(), "agent", "--no-leader", "stdio")) {
      String id = editor.start();
      SessionRef ref = SessionRef.of(HarnessId.GROK, id);
      editor.prompt(id, "SPAWN");
      editor.prompt(id, "regretted");
      editor.call(
          "_x.ai/rewind/execute",
          Map.of(
              "sessionId", id, "targetPromptIndex", 1, "force", true, "mode", "conversation_only"));
      editor.prompt(id, "Behind");
      Path log = grok.folder(ref).resolve("updates.jsonl");
      Lab.await(
          "both subagents to finish",
          () ->
              Files.readAllLines(log).stream()
                      .filter(line -> line.contains("\"subagent_finished\""))
                      .count()
                  == 2);
      editor.prompt(id, "last");
      editor.call("session/close", Map.of("sessionId", id));
      return ref;
    }
  }

  /**
   * Grok stores nothing of its calls for a title, which offer at most one tool, or for its
   * dashboard.
   */
  private static boolean isStored(JsonNode request) {
    JsonNode messages = request.path("messages");
    return request.path("tools").size() > 1
        && !messages.path(messages.size() - 1).toString().contains("ultra-short dashboard line");
  }

  private static Map<String, TokenCounts> tokens(SessionControl control) {
    UsageReport report =
        control.usage(
            SessionQuery.builder().harnesses(HarnessId.GROK).build(), UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    return report.groups().stream()
        .collect(
            Collectors.toMap(
                group -> group.key().orElseThrow(),
                group -> Ledger.withoutZeroWrites(group.tokens())));
  }
}
