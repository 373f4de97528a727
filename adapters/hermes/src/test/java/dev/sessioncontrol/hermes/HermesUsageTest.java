package dev.sessioncontrol.hermes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class HermesUsageTest extends OnFakeHermes {
  private static final String[] SUMS = {
    "input_tokens",
    "output_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "reasoning_tokens",
    "estimated_cost_usd",
    "actual_cost_usd"
  };

  @Test
  void theSumsByModelCountOnceBesideTasksAndWhatOnlyTheTotalHas() {
    withSums(database.add("A", 100, "model", "imported"));
    total(database, "A", 7, 0.7);
    byModel("A", "one", "", 1, 0.1, 0);
    byModel("A", "two", "", 2, 0.2, 0);
    byModel("A", "small", "title_generation", 40, 0.5, 0.25);
    byModel("A", "unpriced", "vision", 50, 0, 0);

    assertThat(groups(UsageReport.By.MODEL))
        .map(
            group ->
                List.of(
                    group.key().orElseThrow(),
                    group.tokens(),
                    group.cost().map(BigDecimal::toPlainString).orElse("none")))
        .containsExactly(
            List.of("unpriced", tokens(50), "none"),
            List.of("small", tokens(40), "0.25"),
            List.of("imported", tokens(4), "0.4"),
            List.of("two", tokens(2), "0.2"),
            List.of("one", tokens(1), "0.1"));
  }

  @Test
  void aChainAndItsSubagentAreOneConversationAndABranchIsAnother() {
    withSums(database.addChainAndBranch().addSubagent("child", "A"));
    List.of("A", "B", "C", "child", "branch").forEach(id -> total(database, id, 3, 0));

    assertThat(groups(UsageReport.By.CONVERSATION))
        .map(group -> List.of(group.key().orElseThrow(), group.tokens()))
        .containsExactly(List.of("C", tokens(12)), List.of("branch", tokens(3)));
  }

  @Test
  void aSessionThatWasImportedIntoAnotherProfileCountsOnce() {
    withSums(database.add("A", 100, "model", "m"));
    total(database, "A", 3, 0);
    byModel("A", "m", "", 3, 0, 0);
    FakeDatabase work =
        hermes.profile("work").add("A", 100, "model", "m").add("B", 200, "model", "m");
    work.addColumns("sessions", SUMS);
    total(work, "A", 3, 0);
    total(work, "B", 3, 0);

    assertThat(groups(UsageReport.By.HARNESS)).map(UsageGroup::tokens).containsExactly(tokens(6));
  }

  @Test
  void aStoreWithoutSumsHasOnlyTheBytesOfItsMessagesAndFiles() throws IOException {
    database.add("A", 100).addFile("A.jsonl");

    assertThat(groups(UsageReport.By.HARNESS))
        .containsExactly(
            UsageGroup.builder()
                .key("hermes")
                .conversations(1)
                .bytes((long) ("prompt of A" + "ok" + "{}").length())
                .build());
  }

  private static void withSums(FakeDatabase store) {
    store.addColumns("sessions", SUMS);
    store.sql(
        "CREATE TABLE session_model_usage (session_id, model, task, "
            + String.join(", ", SUMS)
            + ")");
  }

  private static TokenCounts tokens(long scale) {
    return TokenCounts.of(1000 * scale, 100 * scale, 10 * scale, scale);
  }

  private static void total(FakeDatabase store, String id, int scale, double cost) {
    store.sql(
        "UPDATE sessions SET ("
            + String.join(", ", SUMS)
            + ") = (1000 * ?1, 100 * ?1, 10 * ?1, ?1, 5, ?2, NULL) WHERE id = ?3",
        scale,
        cost,
        id);
  }

  private void byModel(
      String id, String model, String task, int scale, double estimated, double billed) {
    database.sql(
        "INSERT INTO session_model_usage VALUES (?1, ?2, ?3, 1000 * ?4, 100 * ?4, 10 * ?4, ?4, 5,"
            + " ?5, ?6)",
        id,
        model,
        task,
        scale,
        estimated,
        billed);
  }

  private List<UsageGroup> groups(UsageReport.By by) {
    UsageReport report = control.usage(SessionQuery.builder().build(), by);
    assertThat(report.problems()).isEmpty();
    return report.groups();
  }
}
