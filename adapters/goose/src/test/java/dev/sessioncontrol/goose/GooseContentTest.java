package dev.sessioncontrol.goose;

import static dev.sessioncontrol.goose.FakeGoose.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GooseContentTest {
  private static final long LATER = 1_800_000_000;

  @AutoClose private final FakeGoose goose;
  @AutoClose private final SessionControl control;
  private final String id;

  GooseContentTest(@TempDir Path folder) throws IOException {
    goose = new FakeGoose(folder);
    id = goose.create("first").id();
    control = goose.open();
  }

  @Test
  void aSearchFindsEscapedTextAndJoinsChunksAsTheEntriesDo() {
    goose.message(id, "user", 2, "[{\"type\":\"text\",\"text\":\"\\u0066laky \\u6570\"}]", null);
    goose.message(id, "assistant", 3, text("stream"), null);
    goose.message(id, "assistant", 3, text("ing"), null);
    goose.message(
        id, "assistant", 4, text("upper").replace("]", ",") + text("lower").substring(1), null);
    String result =
        """
        [{"type":"toolResponse","id":"c","toolResult":{"value":[{"text":"first\\u0020half"},
          {"resource":{"text":"second half"}}]}}]
        """;
    goose.message(id, "user", 5, result, null);

    PlainSearch plain = PlainSearch.of(control, HarnessId.GOOSE);
    for (String phrase :
        List.of("FLAKY 数", "stream", "streaming", "upper\nlower", "first half\nsecond", "value")) {
      plain.assertFinds(control, phrase);
    }
  }

  @Test
  void aDamagedMessageIsAProblemOfASearch() {
    goose.message(id, "user", 2, "[{\"type\":\"te", null);

    assertThat(control.search(SearchQuery.builder("absent").build()).problems())
        .singleElement()
        .asString()
        .contains("damaged");
  }

  @Test
  void theLedgerCountsByModelAndTheTokensBesideAForksMessagesDoNot() throws IOException {
    addLedger();
    call(id, "big", "110, 25, 10, 30, 0.1");
    call(id, "small", "7, 2, NULL, NULL, 0.2");
    totals(id, "117, 27, 10, 30, 0.1 + 0.2 + 1e-12");
    String fork = goose.create("fork").id();
    goose.message(fork, "assistant", 2, text("ok"), "{\"usage\":{\"inputTokens\":110}}");

    UsageReport report = usage(UsageReport.By.MODEL);

    assertThat(report.total().tokens()).isEqualTo(TokenCounts.of(77L, 27L, 10L, 30L));
    assertThat(report.total().cost()).contains(new BigDecimal("0.3"));
    assertThat(report.groups())
        .map(group -> group.key().orElse(""), group -> group.tokens().total())
        .containsExactly(tuple("big", 135L), tuple("small", 9L), tuple("", 0L));
  }

  @Test
  void importedTotalsCountOnceOnTheDayOfTheFirstMessage() {
    addLedger();
    totals(id, "110, 25, 10, 0, 0.5");
    UsageGroup imported = usage(UsageReport.By.DAY).total();
    assertThat(imported.tokens()).isEqualTo(TokenCounts.of(100L, 25L, 10L, null));
    assertThat(imported.cost()).contains(new BigDecimal("0.5"));

    call(id, "", "110, 25, 10, 0, 0.5");
    goose.sql("UPDATE usage_ledger SET cost_source = 'carried_forward'");
    call(id, "m", "7, 2, NULL, NULL, NULL");
    totals(id, "117, 27, 10, 0, 0.5");

    assertThat(usage(UsageReport.By.DAY).groups())
        .map(group -> group.key().orElseThrow(), group -> group.tokens().total())
        .containsExactly(tuple(day(1), 135L), tuple(day(LATER), 9L));
  }

  @Test
  void eachChildCountsOnceWhetherOrNotItIsListed() throws IOException {
    addLedger();
    for (String type : List.of("sub_agent", "hidden")) {
      String child = goose.create(type).id();
      goose.sql(
          "UPDATE sessions SET session_type = ?, parent_session_id = ? WHERE id = ?",
          type,
          id,
          child);
      call(child, "m", type.length() + ", 100, NULL, NULL, NULL");
    }

    assertThat(usage(UsageReport.By.CONVERSATION).groups())
        .map(UsageGroup::tokens)
        .containsExactly(TokenCounts.of(15L, 200L, null, null));
  }

  @Test
  void aDatabaseWithNoCountsStillHasBytes() {
    goose.message(id, "user", 2, text("日本"), "{}");

    UsageReport report = usage(UsageReport.By.HARNESS);

    assertThat(report.problems()).isEmpty();
    assertThat(report.total().tokens()).isEqualTo(TokenCounts.of(null, null, null, null));
    // Both texts have six bytes.
    assertThat(report.total().bytes()).hasValue(2L * text("prompt").length() + 2);
  }

  private UsageReport usage(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  private void addLedger() {
    String figures = "input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost";
    goose.sql(
        "CREATE TABLE usage_ledger (session_id, created_timestamp, model, cost_source, %s)"
            .formatted(figures));
    for (String figure : figures.split(", ", -1)) {
      goose.sql("ALTER TABLE sessions ADD accumulated_" + figure);
    }
  }

  private void call(String session, String model, String figures) {
    goose.sql(
        "INSERT INTO usage_ledger VALUES (?, ?, ?, NULL, " + figures + ")", session, LATER, model);
  }

  private void totals(String session, String figures) {
    goose.sql(
        """
        UPDATE sessions SET (accumulated_input_tokens, accumulated_output_tokens,
          accumulated_cache_read_tokens, accumulated_cache_write_tokens, accumulated_cost) = (%s)
        WHERE id = ?
        """
            .formatted(figures),
        session);
  }

  private static String day(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), ZoneId.systemDefault()).toString();
  }
}
