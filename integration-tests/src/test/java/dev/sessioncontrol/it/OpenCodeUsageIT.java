package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The usage of real OpenCode 1 is what the mock model handed out, but for titles. */
class OpenCodeUsageIT {
  private static final Predicate<JsonNode> STORED = Predicate.not(OpenCodeUsage::asksForATitle);

  @Test
  void eachCallCountsOnceAfterAForkARestoreAndAnUpgrade(@TempDir Path folder) throws Exception {
    Ledger ledger;
    SessionRef fork;
    try (RealOpenCode openCode = new RealOpenCode(folder)) {
      ledger = openCode.model.keepLedger();
      OpenCodeHistory.prepare(openCode, "bash", "filePath", "task", "subagent_type");
      SessionRef source = openCode.server().create(openCode.lab.project, Map.of());
      openCode.addTurn(source, "delegate it", "ok");
      openCode
          .server()
          .send(
              "POST",
              "/session/" + source.id() + "/summarize",
              openCode.lab.project,
              Map.of("providerID", "mock", "modelID", "echo"));

      try (SessionControl control = openCode.through(openCode.server()).build()) {
        fork = control.fork(source).ref();
        openCode.addTurn(fork, OpenCodeUsage.IN_THE_FORK, "ok");
        OpenCodeUsage.assertCounts(openCode, ledger, STORED, fork);

        control.restore(OpenCodeCopies.trash(control, source));
      }
      openCode.addTurn(source, "carry on", "ok");

      OpenCodeUsage.assertCounts(openCode, ledger, STORED, fork);
      assertThat(ledger.lines())
          .map(Ledger.Line::request)
          .anyMatch(OpenCodeUsage::asksForATitle)
          .anyMatch(OpenCodeUsage::isOfASubagent);
    }

    try (RealOpenCode2 upgraded = new RealOpenCode2(folder)) {
      upgraded.server();
      OpenCodeUsage.assertCounts(upgraded, ledger, STORED, fork);
    }
  }
}
