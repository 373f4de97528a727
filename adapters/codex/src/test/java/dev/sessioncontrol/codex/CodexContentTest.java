package dev.sessioncontrol.codex;

import static dev.sessioncontrol.codex.CodexFixture.compress;
import static dev.sessioncontrol.codex.Records.answer;
import static dev.sessioncontrol.codex.Records.count;
import static dev.sessioncontrol.codex.Records.event;
import static dev.sessioncontrol.codex.Records.line;
import static dev.sessioncontrol.codex.Records.model;
import static dev.sessioncontrol.codex.Records.prompt;
import static dev.sessioncontrol.codex.Records.response;
import static dev.sessioncontrol.codex.Records.rollBack;
import static dev.sessioncontrol.codex.Records.usage;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Search and usage. Each call's output is a power of two, so a sum says which were counted. */
class CodexContentTest {
  private static final String REVISION = "019b0000-0000-7000-8000-aaaaaaaaaaaa";

  @AutoClose private CodexFixture codex;
  @AutoClose private SessionControl control;
  private SessionRef thread;

  @BeforeEach
  void createThread(@TempDir Path folder) throws Exception {
    codex = new CodexFixture(folder);
    control =
        codex.builder().adapters(codex.adapter()).cacheFolder(folder.resolve("cache")).build();
    thread = codex.create("one");
  }

  @Test
  void aForkIsFoundByTheHistoryThatItRefersToEvenIfThatIsCompressed() throws Exception {
    append(thread, answer("a qu\\u0069nce"));
    SessionRef fork = codex.create("two", after(thread.id(), codex.rollout(thread)));
    SessionRef forkOfFork = codex.create("three", after(fork.id(), codex.rollout(fork)));
    append(thread, answer("a medlar"));

    assertThat(hits("A QUINCE")).containsExactlyInAnyOrder(thread, fork, forkOfFork);
    assertThat(hits("medlar")).containsExactly(thread);
    compress(codex.rollout(thread));
    assertThat(hits("A QUINCE")).containsExactlyInAnyOrder(thread, fork, forkOfFork);
  }

  @Test
  void aForkWhoseSourceIsGoneIsAProblemAndTheCacheFollowsTheSource() throws Exception {
    append(thread, answer("quince"));
    SessionRef fork = codex.create("two", after(thread.id(), codex.rollout(thread)));
    assertThat(search("absent").problems()).isEmpty();

    Path aside = Files.move(codex.rollout(thread), codex.home.resolve("aside"));
    assertThat(search("absent").problems()).anyMatch(each -> each.message().contains(fork.id()));
    Files.move(aside, codex.rollout(thread));
    assertThat(hits("quince")).containsExactlyInAnyOrder(thread, fork);
  }

  @Test
  void textThatTheReaderDecodesOrJoinsIsFound() throws Exception {
    String tag = "send_user_message_question_reply";
    append(
        thread,
        prompt("<%s>[{\\'answer\\':\\'tw\\\\u0069ce \\\\u65e5\\'}]</%1$s>".formatted(tag)),
        response("local_shell_call", "'action': {'command': ['ls', 'd\\u0069r']}"),
        response("function_call_output", "'output':[{'text':'upper'},{'text':'lower'}]"));

    PlainSearch plain = PlainSearch.of(control, HarnessId.CODEX);
    for (String phrase : List.of("twice 日", "[\"ls\",\"dir\"]", "upper\nlower")) {
      assertThat(hits(phrase)).as(phrase).containsExactly(thread);
      plain.assertFinds(control, phrase);
    }
  }

  @Test
  void aRolloutThatCannotBeReadIsAProblemBesideTheOthers() throws Exception {
    SessionRef foreign = codex.create("two");
    Files.writeString(codex.rollout(foreign), Files.readString(codex.rollout(foreign)), UTF_16);
    SessionRef torn = codex.create("three");
    Path packed = compress(codex.rollout(torn));
    Files.writeString(packed, "not Zstandard");
    append(thread, answer("quince"), count(1, 1));

    SearchPage page = search("quince");
    UsageReport report = report(UsageReport.By.HARNESS);

    assertThat(page.hits()).hasSize(1);
    assertThat(report.total().tokens().output()).hasValue(1);
    for (SessionRef ref : List.of(foreign, torn)) {
      assertThat(page.problems()).anyMatch(each -> each.message().contains(ref.id()));
      assertThat(report.problems()).anyMatch(each -> each.message().contains(ref.id()));
    }
  }

  @Test
  void aCallCountsOnceHoweverOftenItIsReportedAndAlsoIfItWasUndone() throws Exception {
    String estimate = "{'input_tokens':0,'output_tokens':0,'total_tokens':900}";
    append(
        thread,
        model("old"),
        count(1, 1),
        count(1, 1),
        count(2, 3),
        rollBack(1),
        event(
            "token_count",
            "'info':{'last_token_usage':%s,'total_token_usage':%1$s}".formatted(estimate)),
        turn(1),
        model("asked"),
        record(4, "'model':'served'"),
        count(4, 7),
        count(4, 7),
        response("function_call_output", "'output':'\\'token_usage_record\\''"),
        record(8, "'model':null"),
        line("compacted", "'latest_token_usage_record':{'usage':" + usage(8) + "}"));

    assertThat(outputsByModel()).isEqualTo(Map.of("old", 3L, "served", 4L, "asked", 8L));
    assertThat(report(UsageReport.By.HARNESS).total().tokens())
        .isEqualTo(TokenCounts.of(4 * 70L, 15L, 4 * 30L, null));
  }

  @Test
  void anOlderForkCountsItsCopyOnlyOnceTheSourceIsGone() throws Exception {
    append(thread, count(1, 1), turn(1), record(2, "'model':'m'"), count(2, 3));
    SessionRef fork = codex.create("two");
    append(fork, line("session_meta", "'id':'" + thread.id() + "'"));
    append(fork, count(1, 1), turn(1), count(2, 3), turn(2), count(4, 7));
    Sql.run(codex.index, "UPDATE threads SET created_at = created_at + 1 WHERE id = ?", fork.id());

    assertThat(outputsByThread()).isEqualTo(Map.of(thread, 3L, fork, 4L));
    control.delete(thread);
    assertThat(outputsByThread()).isEqualTo(Map.of(fork, 7L));
  }

  @Test
  void callsThatOnlyLookAlikeAllCount() throws Exception {
    SessionRef other = codex.create("two");
    append(thread, event("task_started", "'turn_id':'0'"), count(1, 1), turn(1), count(2, 3));
    append(other, event("task_started", "'turn_id':'0'"), count(1, 1), turn(2), count(2, 3));
    append(other, count(2, 5));

    assertThat(outputsByThread()).isEqualTo(Map.of(thread, 3L, other, 5L));
  }

  @Test
  void aForkThatStartsByRepeatingItsSourcesCountDoesNotCountIt() throws Exception {
    append(thread, turn(1), count(1, 1));
    SessionRef repeating = codex.create("two", after(thread.id(), codex.rollout(thread)));
    SessionRef calling = codex.create("three", after(thread.id(), codex.rollout(thread)));
    append(repeating, turn(2), count(1, 1), count(2, 3));
    append(calling, turn(3), count(4, 5));
    append(thread, turn(4), count(8, 9));

    assertThat(outputsByThread()).isEqualTo(Map.of(thread, 9L, repeating, 2L, calling, 4L));
  }

  @Test
  void aRevertedThreadHasTheCallsAndBytesOfAllItsRollouts() throws Exception {
    Path first = codex.rollout(thread);
    append(thread, turn(1), answer("kept"), count(1, 1));
    ObjectNode meta = after(thread.id(), first).put("id", thread.id());
    append(thread, turn(2), answer("undone"), count(2, 3));
    Path second = Path.of(first.toString().replace(".jsonl", "_" + REVISION + ".jsonl"));
    Files.writeString(
        second,
        Records.rollout(
            "{'type':'session_meta','payload':" + Json.write(meta) + "}", turn(3), count(4, 5)));
    Sql.run(codex.index, "UPDATE threads SET rollout_path = ?", second.toString());
    Path packed = compress(first);

    UsageGroup total = report(UsageReport.By.HARNESS).total();
    assertThat(total.tokens().output()).hasValue(7);
    assertThat(total.bytes()).hasValue(Files.size(packed) + Files.size(second));
    SessionRef fork = codex.create("two", after(REVISION, second));
    assertThat(hits("kept")).containsExactlyInAnyOrder(thread, fork);
    assertThat(hits("undone")).isEmpty();
  }

  private static String turn(int number) {
    return event("task_started", "'turn_id':'019c0000-0000-7000-8000-%012d'".formatted(number));
  }

  private static String record(int output, String more) {
    return line("token_usage_record", "'usage':" + usage(output) + "," + more);
  }

  /** Returns the fields of a first line that refers to all that a rollout has so far. */
  private static ObjectNode after(String historyId, Path rollout) throws IOException {
    ObjectNode meta = Json.object();
    meta.putObject("history_base")
        .put("thread_id", historyId)
        .put("end_byte_offset", Files.size(rollout));
    return meta;
  }

  private void append(SessionRef ref, String... lines) throws IOException {
    Files.writeString(codex.rollout(ref), Records.rollout(lines), APPEND);
  }

  private SearchPage search(String phrase) {
    return control.search(SearchQuery.builder(phrase).tools(true).build());
  }

  private List<SessionRef> hits(String phrase) {
    SearchPage page = search(phrase);
    assertThat(page.problems()).isEmpty();
    return page.hits().stream().map(hit -> hit.row().ref()).toList();
  }

  private UsageReport report(UsageReport.By by) {
    return control.usage(SessionQuery.builder().build(), by);
  }

  private Map<String, Long> outputsByModel() {
    return report(UsageReport.By.MODEL).groups().stream()
        .collect(toMap(group -> group.key().orElseThrow(), CodexContentTest::output));
  }

  private Map<SessionRef, Long> outputsByThread() {
    return report(UsageReport.By.CONVERSATION).groups().stream()
        .collect(toMap(group -> group.row().orElseThrow().ref(), CodexContentTest::output));
  }

  private static long output(UsageGroup group) {
    return group.tokens().output().orElseThrow();
  }
}
