package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The usage of real OpenCode 2 is all that the mock model handed out, titles too. */
class OpenCode2UsageIT {
  @Test
  void eachCallCountsOnceAfterAForkAnUndoAndARestore(@TempDir Path folder) throws Exception {
    try (RealOpenCode2 openCode = new RealOpenCode2(folder);
        SessionControl control = openCode.through(openCode.server()).build()) {
      Ledger ledger = openCode.model.keepLedger();
      OpenCodeHistory.prepare(openCode, "shell", "path", "subagent", "agent");
      SessionRef source = openCode.createEmpty(Map.of());
      openCode.prompt(source, "delegate it");
      openCode.model.chatAnswer = "## Objective\nthe summary";
      openCode.send("POST", source, "/compact", Map.of());
      openCode.awaitIdle(source);
      JsonNode prompt =
          openCode.send("POST", source, "/prompt", Map.of("text", "to be undone")).at("/data/id");
      openCode.awaitIdle(source);

      SessionRef fork = control.fork(source).ref();
      openCode.addTurn(fork, OpenCodeUsage.IN_THE_FORK, "ok");
      // Now the fork has the only message of a call that is in the source's totals.
      openCode.send("POST", source, "/revert/stage", Map.of("messageID", prompt));
      openCode.addTurn(source, "instead", "ok");
      OpenCodeUsage.assertCounts(openCode, ledger, request -> true, fork);

      control.restore(OpenCodeCopies.trash(control, source));
      openCode.addTurn(source, "carry on", "ok");
      // A restored fork no longer names its source, so only their ids tell its copies.
      SessionRef second = control.fork(source).ref();
      openCode.addTurn(second, "elsewhere", "ok");
      control.restore(OpenCodeCopies.trash(control, second));
      OpenCodeUsage.assertCounts(openCode, ledger, request -> true, fork);
      assertThat(ledger.lines())
          .map(Ledger.Line::request)
          .anyMatch(OpenCodeUsage::asksForATitle)
          .anyMatch(OpenCodeUsage::isOfASubagent);
    }
  }
}
