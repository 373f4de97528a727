package dev.sessioncontrol.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The steps of the contract for a search and a count of usage. */
final class SearchCases {
  private static final String PROMPT = "say \"hi\" in C:\\tmp\\new\nGröße 数据库连接 <b>&amp; 100%_sure";
  private static final String ANSWER =
      "The Flaky retry_test of InvoiceMapper.java: ΟΔΟΣ 한국어 Ошибка \\u0041 😀";
  private static final List<String> PHRASES =
      List.of(
          "\"hi\"",
          "c:\\TMP\\n",
          "new\ngrö",
          "GRÖß",
          "据库",
          "<B>&",
          "0%_s",
          "flaky RETRY_",
          "mapper.j",
          "οδος",
          "국어",
          "ОШИБ",
          "\\u0041",
          "😀",
          "role",
          "not there");

  private SearchCases() {}

  static void assertFindsWhatTheEntriesHold(Trial trial, SafetyFixture fixture, SpyAdapter spy)
      throws Exception {
    SessionControl control = trial.control();
    SessionRef target = fixture.create("target");
    fixture.create("neighbour");
    List<Optional<String>> before = stamps(spy, trial, target);
    fixture.addTurn(target, PROMPT, ANSWER);
    List<Optional<String>> after = stamps(spy, trial, target);
    List<String> untouched = trial.fingerprints(target);

    PlainSearch plain = PlainSearch.of(control, spy.id());
    PHRASES.forEach(phrase -> plain.assertFinds(control, phrase));
    plain.assertFindsPieces(control, 1, 4);
    UsageReport usage = control.usage(trial.query().build(), UsageReport.By.CONVERSATION);

    assertEquals(List.of(), usage.problems());
    assertEquals(trial.page().sessions().size(), usage.total().conversations());
    assertEquals(untouched, trial.fingerprints(target), "after a search and a count");
    for (int i = 0; i < before.size(); i++) {
      assertTrue(
          before.get(i).isEmpty() || !before.get(i).equals(after.get(i)),
          "a turn changes each stamp");
    }
  }

  /** Returns the tokens of all that a harness has, which no fork or restore may change. */
  static TokenCounts tokens(Trial trial) {
    return trial
        .control()
        .usage(trial.query().state(SessionQuery.State.ALL).build(), UsageReport.By.HARNESS)
        .total()
        .tokens();
  }

  private static List<Optional<String>> stamps(SpyAdapter spy, Trial trial, SessionRef ref) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    Map<SessionRef, StoredContent> contents = new HashMap<>();
    spy.harness()
        .listContents(
            trial.query().build(),
            null,
            (row, content) -> contents.put(row.ref(), content),
            deadline);
    StoredContent content =
        requireNonNull(contents.get(ref), "the content of a listed conversation");
    try (Scan scan = new Scan(deadline)) {
      return List.of(content.stamp(scan), content.usageStamp(scan));
    }
  }
}
