package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.claudecode.FakeClaude.lines;
import static dev.sessioncontrol.claudecode.FakeClaude.note;
import static dev.sessioncontrol.claudecode.FakeClaude.prompt;
import static dev.sessioncontrol.claudecode.FakeClaude.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a conversation spent is written as its tokens of output and its cost: {@code "3 $2"}. */
class ClaudeCodeUsageTest extends OnFakeClaude {
  private static final ObjectNode GO = prompt("go");
  private static final ObjectNode BOUNDARY = note("system", "subtype", "compact_boundary");

  @Test
  void aCallCountsOnceWithItsLargestFigureAndASubagentsOnlyFromItsFile() throws IOException {
    ObjectNode report = prompt("done");
    report.putObject("toolUseResult").putObject("usage").put("output_tokens", 4);
    SessionRef ref =
        claude.store(GO, call(1, 1), call(1, 3), report, call(2, 100).put("isVirtual", true));
    Path subagent = claude.folder(ref).resolve("subagents/deep/agent-a.jsonl");
    write(subagent, lines(call(1, 3).put("requestId", "a replay"), call(3, 4)));
    write(claude.folder(ref).resolve("tool-results/saved.jsonl"), lines(call(4, 100)));
    assertThat(spent(ref)).containsExactly("7");

    write(subagent, Files.readString(subagent) + lines(call(5, 8)));
    assertThat(spent(ref)).containsExactly("15");
    assertCountsEveryByte();
  }

  @Test
  void theSourceKeepsItsCallsWhicheverSignTheCopyHas() throws IOException {
    SessionRef source = claude.store(GO, call(1, 1));
    ObjectNode bySdk = call(1, 1);
    bySdk.putObject("forkedFrom").put("sessionId", source.id());
    for (ObjectNode copy :
        List.of(copy(call(1, 1), source), bySdk, call(1, 1).put("sessionId", source.id()))) {
      SessionRef fork = claude.store(GO, copy, call(2, 2));
      Files.setLastModifiedTime(claude.transcript(fork), FileTime.fromMillis(1000));
      assertThat(spent(source, fork)).containsExactly("1", "2");
      Files.delete(claude.transcript(fork));
    }
  }

  @Test
  void eachRunCountsWhatItAddedOnItsOwnDayAndUnderTheNameOfTheAnswers() throws IOException {
    ObjectNode nextWeek = call(2, 2).put("timestamp", "2026-01-09T12:00:00.000Z");
    claude.store(GO, call(1, 1), total(1, 10), total(1, 10), nextWeek, total(3, 30));

    assertThat(usage(UsageReport.By.DAY).groups())
        .map(ClaudeCodeUsageTest::shown)
        .containsExactly("1 $10", "2 $20");
    assertThat(usage(UsageReport.By.MODEL).groups())
        .map(group -> group.key().orElseThrow() + " " + shown(group))
        .containsExactly("answering 3 $30");
  }

  @Test
  void totalsThatStartAnewOrBranchOrStartedAtOneMomentAllCount() throws IOException {
    SessionRef anew = claude.store(GO, total(1, 10), total(2, 20).put("startTime", 2));
    SessionRef twiceOpen = claude.store(GO, total(1, 11), total(5, 51), total(3, 31));
    SessionRef unpriced = claude.store(GO, call(1, 1), total(1, 0));

    assertThat(spent(anew, twiceOpen, unpriced)).containsExactly("0 $30", "0 $71", "1");
  }

  @Test
  void aForkPaysForWhatItAddedAndForAllOnceItsSourceIsGone() throws IOException {
    SessionRef source = claude.store(GO, call(1, 1), total(1, 10), call(9, 2), total(3, 30));
    // A subagent's 16 tokens leave room for the source's later total, which only its time tells.
    SessionRef fork = claude.store(GO, copy(call(1, 1), source), call(2, 4), total(21, 210));
    SessionRef idle =
        claude.store(GO, copy(call(1, 1), source), copy(call(2, 4), fork), total(21, 210));
    Files.setLastModifiedTime(claude.transcript(fork), FileTime.fromMillis(1000));
    assertThat(spent(source, fork, idle)).containsExactly("3 $30", "4 $200", "0");

    Path aside = Files.move(claude.transcript(source), folder.resolve("aside"));
    assertThat(spent(fork, idle)).containsExactly("5 $210", "0");
    Files.move(aside, claude.transcript(source));
    assertThat(spent(source, fork, idle)).containsExactly("3 $30", "4 $200", "0");
  }

  @Test
  void aForkInheritsNothingOfARunThatHadNotEnded() throws IOException {
    SessionRef source = claude.store(GO, call(1, 1), total(1, 10), call(2, 2), total(3, 30));
    SessionRef fork =
        claude.store(
            GO, copy(call(1, 1), source), copy(call(2, 2), source), call(3, 4), total(5, 50));

    assertThat(spent(source, fork)).containsExactly("3 $30", "4 $40");
  }

  @Test
  void aForksRunThatWasKilledHasTokensButNoCost() throws IOException {
    SessionRef source = claude.store(GO, call(1, 1), total(1, 10));
    SessionRef fork =
        claude.store(GO, copy(call(1, 1), source), call(2, 8), call(3, 2), total(3, 30));

    assertThat(spent(source, fork)).containsExactly("1 $10", "10 $20");
  }

  @Test
  void aForkThatNamesNoSourceDoesNotRepeatItsCost() throws IOException {
    SessionRef source = claude.store(GO, call(1, 1), BOUNDARY, total(1, 10));
    SessionRef fork =
        claude.store(BOUNDARY, GO, call(2, 2), total(3, 30), call(3, 4), total(7, 70));

    assertThat(spent(source, fork)).containsExactly("1 $10", "6 $40");
  }

  @Test
  void aTranscriptThatWasContinuedCountsInTheLastUntilItIsTakenUpAgain() throws IOException {
    SessionRef first = claude.store(GO, call(1, 1), call(2, 2), total(7, 70));
    write(claude.folder(first).resolve("subagents/agent-a.jsonl"), lines(call(3, 4)));
    SessionRef second = claude.store(GO, copy(call(2, 2), first), call(4, 8), total(15, 150));
    SessionRef last = claude.store(GO, copy(call(4, 8), second), call(5, 16), total(31, 310));
    claude.append(first, lines(note("continued-in", "continuedInSessionId", second.id())));
    claude.append(second, lines(note("continued-in", "continuedInSessionId", last.id())));
    assertThat(spent(last)).containsExactly("31 $310");
    assertCountsEveryByte();

    claude.append(first, lines(prompt("here after all")));
    assertThat(spent(first, last)).containsExactly("7 $70", "24 $240");
    assertCountsEveryByte();
  }

  @Test
  void anOlderReleasesSubagentCountsInTheConversationThatItNames() throws IOException {
    SessionRef ref = claude.store(GO, call(1, 1));
    SessionRef other = claude.store(GO, call(2, 2));
    assertThat(spent(ref, other)).containsExactly("1", "2");

    ObjectNode task = prompt("a task").put("isSidechain", true).put("sessionId", ref.id());
    Path subagent = write(claude.project.resolve("agent-a1.jsonl"), lines(task, call(3, 4)));
    claude.store(task, call(4, 8));
    assertThat(spent(ref, other)).containsExactly("13", "2");
    assertCountsEveryByte();

    Files.delete(subagent);
    assertThat(spent(ref, other)).containsExactly("9", "2");
  }

  @Test
  void whatCannotBeReadIsAProblemBesideTheRest() throws IOException {
    SessionRef ref = claude.store(lines(GO) + "{\"output_tokens\":\n" + lines(call(1, 1)));
    assertThat(usage(UsageReport.By.HARNESS).problems())
        .singleElement()
        .asString()
        .contains("Passed over");

    write(claude.transcript(ref), lines(GO, call(1, 1)));
    Files.createDirectory(claude.project.resolve("agent-a1.jsonl"));
    UsageReport report = usage(UsageReport.By.HARNESS);
    assertThat(report.problems()).singleElement().asString().contains("agent-a1.jsonl");
    assertThat(shown(report.total())).isEqualTo("1");
  }

  private UsageReport usage(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  /** Takes all the conversations that are listed. */
  private List<String> spent(SessionRef... refs) {
    UsageReport report = usage(UsageReport.By.CONVERSATION);
    assertThat(report.problems()).isEmpty();
    assertThat(report.groups()).hasSize(refs.length);
    return Stream.of(refs)
        .flatMap(
            ref -> report.groups().stream().filter(g -> g.key().orElseThrow().equals(ref.id())))
        .map(ClaudeCodeUsageTest::shown)
        .toList();
  }

  private void assertCountsEveryByte() throws IOException {
    try (Stream<Path> files = Files.walk(claude.project)) {
      assertThat(usage(UsageReport.By.HARNESS).total().bytes())
          .hasValue(files.filter(Files::isRegularFile).mapToLong(f -> f.toFile().length()).sum());
    }
  }

  private static String shown(UsageGroup group) {
    return group.tokens().output().orElse(0)
        + group.cost().map(cost -> " $" + cost.stripTrailingZeros().toPlainString()).orElse("");
  }

  /** Returns a line of call number n, which is made n seconds after the first prompt. */
  private static ObjectNode call(int n, int output) {
    ObjectNode record = FakeClaude.message("assistant", "ok").put("requestedModel", "requested");
    ObjectNode message = record.withObject("/message").put("id", "msg_" + n);
    message.put("model", "answering").putObject("usage").put("output_tokens", output);
    return record.put("timestamp", Instant.parse(FakeClaude.TIME).plusSeconds(n).toString());
  }

  private static ObjectNode copy(ObjectNode call, SessionRef madeBy) {
    return call.put("requestSessionId", madeBy.id());
  }

  private static ObjectNode total(int output, int cost) {
    ObjectNode record = Json.object().put("type", "cost-state").put("startTime", 1);
    ObjectNode model = record.putObject("modelUsage").putObject("requested");
    model.put("outputTokens", output).put("costUSD", cost);
    return record;
  }
}
