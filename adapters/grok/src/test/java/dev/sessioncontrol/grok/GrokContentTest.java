package dev.sessioncontrol.grok;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.host.internal.files.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrokContentTest {
  @AutoClose private FakeGrok grok;
  private SessionControl control;
  private SessionRef ref;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    grok = new FakeGrok(folder);
    control = grok.open();
    ref = grok.create("a title");
  }

  @AfterEach
  void close() {
    control.close();
  }

  /** Takes JSON with single quotes. */
  private void write(SessionRef session, String file, String... lines) throws IOException {
    Files.writeString(
        grok.folder(session).resolve(file), String.join("", lines).replace('\'', '"'));
  }

  private void writeTurns(SessionRef session, String... turns) throws IOException {
    write(session, "usage.json", "{\n'turns': [\n" + String.join(",\n", turns) + "]}");
  }

  /** Returns sums of so many times the {@link #tokens} of one call, which cost a cent. */
  private static String sums(int times) {
    return "{'inputTokens':%s,'cachedReadTokens':%s,'cacheCreationTokens':%s,'outputTokens':%s,'reasoningTokens':1,'costUsdTicks':%s}"
        .formatted(113 * times, 10 * times, 3 * times, 25 * times, 100_000_000L * times);
  }

  private static TokenCounts tokens(long times) {
    return TokenCounts.of(100 * times, 25 * times, 10 * times, 3 * times);
  }

  /** Each turn ends on a later day. */
  private static Instant endOf(int turn) {
    return Instant.parse("2026-03-01T12:00:00.123456789Z").plus(Duration.ofDays(turn));
  }

  private static String turn(int number, String byModel) {
    return "{'turnNumber':%s,'endedAt':'%s','modelUsage':{%s}}"
        .formatted(number, endOf(number), byModel);
  }

  private static String turn(int number, int times) {
    return turn(number, "'big':" + sums(times));
  }

  /** The log has the end of a turn a little earlier. */
  private static String loggedTurn(int number, int times) {
    return FakeGrok.update(
            "user_message_chunk", FakeGrok.content("go") + ",'_meta':{'modelId':'old'}")
        + "{'params':{'update':{'sessionUpdate':'turn_completed','prompt_id':'p%s','usage':%s},'_meta':{'agentTimestampMs':%s}}}\n"
            .formatted(number, sums(times), endOf(number).toEpochMilli() - 7);
  }

  private SessionRef createFork() throws IOException {
    return grok.create(summary -> summary.put("created_at", endOf(1).plusSeconds(60).toString()));
  }

  private UsageReport usage(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  private Map<String, TokenCounts> tokensBy(UsageReport.By by) {
    UsageReport report = usage(by);
    assertThat(report.problems()).isEmpty();
    return report.groups().stream()
        .collect(Collectors.toMap(group -> group.key().orElseThrow(), UsageGroup::tokens));
  }

  private SearchPage search(String phrase) {
    return control.search(SearchQuery.builder(phrase).tools(true).build());
  }

  @Test
  void aWordAroundWhatASubagentInheritedIsFound() throws IOException {
    for (String tag : List.of("fork-context", "resume-context")) {
      String prompt = FakeGrok.prompt(0, "wal<%1$s>earlier</%1$s>\nrus".formatted(tag));
      write(ref, "updates.jsonl", prompt.replace("-", "\\u002d"));

      assertThat(search("WALRUS").hits()).as(tag).hasSize(1);
    }
  }

  @Test
  void aWordThatIsSplitOverThePartsOfAResultIsFound() throws IOException {
    String parts =
        "{'content':{'type':'text','text':'wal'}},{'content':{'type':'text','text':'\\u0072us'}}";
    write(
        ref,
        "updates.jsonl",
        FakeGrok.update("tool_call_update", "'status':'completed','content':[" + parts + "]"));

    assertThat(search("walrus").hits()).hasSize(1);
  }

  @Test
  void aSessionWithNoLogIsSearchedInItsChatHistory() throws IOException {
    write(ref, "updates.jsonl");
    assertThat(search("walrus").hits()).isEmpty();
    write(ref, "chat_history.jsonl", "{'type':'user','content':'a w\\u0061lrus'}\n");
    assertThat(search("walrus").hits()).hasSize(1);
  }

  @Test
  void aLogWithoutThePhraseIsNotRead() throws IOException {
    // Reading this would be a problem.
    write(ref, "updates.jsonl", FakeGrok.update("novel_message_chunk", FakeGrok.content("walnut")));

    assertThat(search("walrus").problems()).isEmpty();
    assertThat(search("walnut").problems()).hasSize(1);
  }

  @Test
  void turnsCountByModelWithTheirCostAndNotAgainFromTheLog() throws IOException {
    write(ref, "updates.jsonl", loggedTurn(1, 1), loggedTurn(2, 2));
    writeTurns(ref, turn(1, 1), turn(2, "'big':" + sums(2) + ",'small':" + sums(4)));

    assertThat(tokensBy(UsageReport.By.MODEL))
        .containsOnly(entry("big", tokens(3)), entry("small", tokens(4)));
    assertThat(usage(UsageReport.By.DAY).groups()).hasSize(2);
    assertThat(usage(UsageReport.By.HARNESS).total().cost().orElseThrow())
        .isEqualByComparingTo("0.07");
  }

  @Test
  void turnsFromBeforeTheFileOfUsageComeFromTheLog() throws IOException {
    write(ref, "updates.jsonl", loggedTurn(1, 1), loggedTurn(2, 2));
    assertThat(tokensBy(UsageReport.By.MODEL)).containsOnly(entry("old", tokens(3)));

    write(
        ref,
        "updates.jsonl",
        loggedTurn(1, 1),
        loggedTurn(2, 2),
        loggedTurn(3, 4),
        loggedTurn(4, 8));
    writeTurns(ref, turn(3, 4), turn(4, 8));
    assertThat(tokensBy(UsageReport.By.MODEL))
        .containsOnly(entry("old", tokens(3)), entry("big", tokens(12)));
  }

  @Test
  void aForkCountsWhatItInheritedOnlyOnceItsSourceIsGone() throws IOException {
    SessionRef fork = createFork();
    writeTurns(ref, turn(1, 1));
    writeTurns(fork, turn(1, 1), turn(2, 2));

    assertThat(tokensBy(UsageReport.By.CONVERSATION))
        .containsOnly(entry(ref.id(), tokens(1)), entry(fork.id(), tokens(2)));
    FileTrees.delete(grok.folder(ref));
    assertThat(tokensBy(UsageReport.By.CONVERSATION)).containsOnly(entry(fork.id(), tokens(3)));
  }

  @Test
  void aTurnThatAForkHasOnlyInItsLogIsNotCountedAgain() throws IOException {
    SessionRef fork = createFork();
    writeTurns(ref, turn(1, 1));
    write(ref, "updates.jsonl", loggedTurn(1, 1));
    write(fork, "updates.jsonl", loggedTurn(1, 1));
    writeTurns(fork);
    assertThat(usage(UsageReport.By.HARNESS).total().tokens()).isEqualTo(tokens(1));

    write(fork, "updates.jsonl", loggedTurn(1, 1), loggedTurn(2, 2));
    writeTurns(fork, turn(2, 2));
    assertThat(usage(UsageReport.By.HARNESS).total().tokens()).isEqualTo(tokens(3));
  }

  @Test
  void subagentsAddTheirBytesOnceAndNoTokensBeyondTheirParents() throws IOException {
    writeTurns(ref, turn(1, 7));
    SessionRef listed =
        grok.create(s -> s.put("session_kind", "subagent_fork").put("parent_session_id", ref.id()));
    SessionRef hidden = grok.create(s -> s.put("session_kind", "subagent"));
    SessionRef elsewhere = grok.create(s -> s.put("session_kind", "subagent"));
    for (SessionRef child : List.of(listed, hidden, elsewhere)) {
      Files.createDirectories(grok.folder(ref).resolve("subagents").resolve(child.id()));
      writeTurns(child, turn(2, 2));
    }
    Files.move(
        grok.folder(elsewhere),
        Files.createDirectory(grok.sessions.resolve("%2Ftree")).resolve(elsewhere.id()));

    assertThat(tokensBy(UsageReport.By.CONVERSATION)).containsOnly(entry(ref.id(), tokens(7)));
    try (Stream<Path> all = Files.walk(grok.sessions)) {
      assertThat(usage(UsageReport.By.HARNESS).total().bytes())
          .hasValue(
              all.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum());
    }
  }

  @Test
  void aDamagedFileOfUsageIsAProblem() throws IOException {
    write(ref, "usage.json", "{'turns':[");

    UsageReport report = usage(UsageReport.By.HARNESS);
    assertThat(report.problems()).singleElement().asString().contains("usage.json");
    assertThat(report.total().bytes()).isPresent();
  }
}
