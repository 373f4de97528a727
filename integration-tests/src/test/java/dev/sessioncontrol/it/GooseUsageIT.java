package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.it.Script.Reply;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The usage of the real goose is what the mock model handed out, but for titles. */
class GooseUsageIT {
  private static final String IN_THE_FORK = "only in the fork";

  @Test
  void eachCallCountsOnceAfterAResumeASubagentAForkAndARestore(@TempDir Path folder)
      throws Exception {
    try (RealGoose goose = new RealGoose(folder);
        SessionControl control = goose.open()) {
      Ledger ledger = goose.model.keepLedger();
      goose.model.script.when(
          "ASK", Reply.text("").calling("delegate", "{\"instructions\":\"child task\"}"));
      goose.lab.run(goose.program, "run", "--text", "a session with no name").succeeded();
      assertThat(ledger.lines()).anyMatch(line -> asksForATitle(line.request()));
      SessionRef source = goose.create("first");
      goose.addTurn(source, "ASK a helper", "ok");
      goose.addTurn(source, "/compact", "the gist");
      SessionRef fork = control.fork(source).ref();
      goose.addTurn(fork, IN_THE_FORK, "ok");
      assertCounts(control, ledger, fork);
      assertThat(control.list(SessionQuery.builder().children(true).build()).sessions())
          .anyMatch(row -> row.parent().isPresent());

      // The import brings back the totals and no ledger. The next call enters them there.
      SessionMutation trash = SessionMutation.builder(source).keepBackup(true).build();
      SessionRef back =
          control.restore(control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow()).ref();
      assertCounts(control, ledger, fork);
      goose.addTurn(back, "carry on", "ok");
      assertCounts(control, ledger, fork);
    }
  }

  private static boolean asksForATitle(JsonNode request) {
    return request.at("/messages/0/content").asText().startsWith("Generate a short title");
  }

  private static void assertCounts(SessionControl control, Ledger ledger, SessionRef fork) {
    UsageReport report = control.usage(SessionQuery.builder().build(), UsageReport.By.CONVERSATION);

    assertThat(report.problems()).isEmpty();
    assertThat(report.total().tokens()).isEqualTo(ledger.total(request -> !asksForATitle(request)));
    assertThat(report.groups())
        .filteredOn(group -> group.key().orElseThrow().equals(fork.id()))
        .map(UsageGroup::tokens)
        .containsExactly(ledger.total(request -> request.toString().contains(IN_THE_FORK)));
  }
}
