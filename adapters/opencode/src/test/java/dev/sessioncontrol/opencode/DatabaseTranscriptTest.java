package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.SESSION;
import static dev.sessioncontrol.opencode.StoredMessages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Version 1's messages, of which the first engine's have their parts in rows of their own. */
class DatabaseTranscriptTest {
  private static final String USER = "'role':'user'";
  private static final String ASSISTANT = "'role':'assistant','modelID':'m'";
  private static final String SUMMARY = ASSISTANT + ",'summary':true,'finish':'stop'";

  @AutoClose private final StoredMessages store;
  @AutoClose private final SessionControl control;

  DatabaseTranscriptTest(@TempDir Path home) throws SQLException {
    store = new StoredMessages(home, "session");
    control = store.control();
  }

  private static String tool(String state) {
    return "{'type':'tool','tool':'bash','callID':'c','state':{'input':{'a':1}," + state + "}}";
  }

  private static String tokens(int input) {
    return "'tokens':{'input':" + input + ",'output':2,'reasoning':3,'cache':{'read':4,'write':6}}";
  }

  @Test
  void onlyWhatWasSaidIsPaged() throws SQLException {
    store.classic(
        "msg_1",
        USER + ",'summary':{'diffs':[]}",
        text("one"),
        "{'type':'text','text':'a file','synthetic':true}",
        "{damaged");
    store.classic("msg_2", ASSISTANT, "{'type':'reasoning','text':'hmm'}");
    store.classic("msg_3", ASSISTANT, text("日本"), text("語"));
    store.classic("msg_4", SUMMARY, text("compacted"));
    store.classic("msg_5", USER, text("undone"));
    store.undo("{'messageID':'msg_5'}");

    TranscriptPage first = control.transcript(SESSION, null, 1);
    TranscriptPage second = control.transcript(SESSION, first.nextCursor().orElseThrow(), 1);

    assertThat(first.messages())
        .containsExactly(
            TranscriptMessage.of(
                TranscriptMessage.Role.ASSISTANT, "日本\n語", Instant.ofEpochMilli(5)));
    assertThat(second.messages()).extracting(TranscriptMessage::text).containsExactly("one");
    assertThat(second.notices()).extracting(Notice::code).containsExactly(Notice.UNREADABLE);
    assertThat(second.nextCursor()).isEmpty();
  }

  @Test
  @Tag("stress")
  void aPageOver20MibIsRefusedAndASmallerOneIsNot() throws SQLException {
    store.classic("msg_1", USER, text("x".repeat(21 << 20)));
    store.classic("msg_2", ASSISTANT, text("ok"));

    assertThatThrownBy(() -> control.transcript(SESSION))
        .hasMessageContainingAll("20 MiB", "limit of 1");
    assertThat(control.transcript(SESSION, null, 1).nextCursor()).isPresent();
  }

  @Test
  void aPromptIsWhatWasTypedAndTheRestIsContext() throws SQLException {
    store.classic(
        "msg_1",
        USER + ",'system':'be brief'",
        text("ask @plan"),
        "{'type':'file','mime':'image/png','url':'data:'}",
        "{'type':'agent','name':'plan'}",
        "{'type':'text','text':'a plugin','ignored':true}",
        text("about this"));
    store.classic("msg_2", USER, "{'type':'subtask','prompt':'review','command':'review'}");

    assertThat(store.shown())
        .containsExactly(
            "context: be brief",
            "user: ask @plan\nabout this",
            "context: [image]\na plugin",
            "user: review");
  }

  @Test
  void aToolHasAResultOnceItHasEnded() throws SQLException {
    store.classic(
        "msg_1",
        ASSISTANT + ",'error':{'name':'MessageOutputLengthError','data':{}}",
        "{'type':'snapshot'}",
        "{'type':'retry','error':{'data':{'message':'busy'}}}",
        tool("'status':'completed','output':'','attachments':[{'filename':'a.pdf'}]"),
        tool("'status':'error','error':'aborted','metadata':{'output':'so far'}"),
        tool("'status':'running'"),
        "{'type':'patch'}");

    assertThat(store.shown())
        .containsExactly(
            "tool_call bash: {\"a\":1}",
            "tool_result bash: ",
            "context: [file a.pdf]",
            "tool_call bash: {\"a\":1}",
            "tool_result bash: so far\naborted",
            "tool_call bash: {\"a\":1}",
            "context: MessageOutputLengthError");
  }

  @Test
  void eachStepOfAMessageHasItsOwnTokensAndTheUsersShellHasNoModel() throws SQLException {
    String done = tool("'status':'completed','output':'x'");
    store.classic(
        "msg_1",
        ASSISTANT + "," + tokens(20),
        done,
        "{'type':'step-finish'," + tokens(10) + "}",
        text("so"),
        "{'type':'step-finish'," + tokens(20) + "}");
    store.classic("msg_2", ASSISTANT, done);

    assertThat(store.entries())
        .extracting(entry -> entry.model().orElse(null), entry -> entry.tokens().orElse(null))
        .containsExactly(
            tuple("m", TokenCounts.of(10L, 5L, 4L, 6L)),
            tuple(null, null),
            tuple("m", TokenCounts.of(20L, 5L, 4L, 6L)),
            tuple(null, null),
            tuple(null, null));
  }

  @Test
  void aSummaryThatFailedIsNoCompaction() throws SQLException {
    store.classic("msg_1", SUMMARY + ",'error':{'data':{'message':'too large'}}", text("half"));

    assertThat(store.shown()).containsExactly("context: half\ntoo large");
  }

  @ParameterizedTest
  @CsvSource({"true, why, 1", "true, another, 2", "false, why, 2"})
  void onlyThePromptThatAnOverflowStoredAgainIsLeftOut(boolean overflow, String next, int prompts)
      throws SQLException {
    store.classic("msg_1", USER, text("why"), "{'type':'file','mime':'image/png'}");
    store.classic("msg_2", ASSISTANT, text("looking"));
    store.classic("msg_3", USER, "{'type':'compaction','overflow':" + overflow + "}");
    store.classic("msg_4", SUMMARY, text("short"));
    store.classic("msg_5", USER, text(next), text("[Attached image/png: file]"));

    assertThat(store.shown())
        .startsWith("user: why", "context: [image]", "assistant: looking", "compaction: short")
        .filteredOn(line -> line.startsWith("user"))
        .hasSize(prompts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'messageID':'msg_01'}                    | old new first second",
        "{'messageID':'msg_00','partID':'prt_003'} | old new first",
        "{'messageID':'msg_gone'}                  | old new first second last",
        "{damaged                                  | old new first second last"
      })
  void anUndoGoesByTimeThoughIdsHaveWrapped(String revert, String words) throws SQLException {
    store.classic("msg_ff", USER, text("old"));
    store.time++;
    store.classic("msg_00", ASSISTANT, text("new"), text("first"), text("second"));
    store.classic("msg_01", USER, text("last"));
    store.undo(revert);

    assertThat(String.join(" ", store.shown()).replaceAll("\\w+: ", "").replace('\n', ' '))
        .isEqualTo(words);
  }

  @Test
  void theTurnsOfBothEnginesAreMergedByTimeOverManyWindows() throws SQLException {
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 70; n++) {
      store.time++;
      if (n % 23 == 1) {
        store.api("user", "'text':'" + n + "'");
      } else {
        store.classic("msg_" + n, USER, text(Integer.toString(n)));
      }
      expected.add("user: " + n);
    }

    assertThat(store.shown()).isEqualTo(expected);
  }

  @Test
  void theSecondEnginesUndoKeepsItsMessageAndTheFirstEnginesTurns() throws SQLException {
    store.undo("{'messageID':'" + store.api("user", "'text':'kept'") + "'}");
    store.api("user", "'text':'undone'");
    store.time++;
    store.classic("msg_1", USER, text("later"));

    assertThat(store.shown()).containsExactly("user: kept", "user: later");
  }

  @Test
  void anOlderReleasesCopiesInTheSecondTableAreLeftOut() throws SQLException {
    store.classic("msg_1", USER, text("once"));
    store.api("user", "'text':'once'");
    store.sql("ALTER TABLE session_message DROP COLUMN seq");

    assertThat(store.shown()).containsExactly("user: once");
  }

  @Test
  void whatIsDamagedOrUnknownIsNamedAndTheRestIsRead() throws SQLException {
    store.classic("msg_1", USER, text("first"));
    store.classic("msg_2", "torn", text("of no known role"));
    store.classic("msg_3", "'role':'judge'");
    store.classic("msg_4", ASSISTANT, "[]", "{'type':'video'}", text("last"));

    assertThat(store.shown())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("user: first"),
            line -> assertThat(line).contains("Passed over", "msg_2", "opencode.db"),
            line -> assertThat(line).contains("unknown type", "judge"),
            line -> assertThat(line).contains("Passed over", "msg_4", "prt_002"),
            line -> assertThat(line).contains("unknown type", "video"),
            line -> assertThat(line).isEqualTo("assistant: last"));
  }

  @Test
  void longPartsAreReadWholeAndDiffsAndFilesAreNot() throws SQLException {
    String output = "é".repeat(200_000);
    store.classic(
        "msg_0",
        USER + ",'summary':{'diffs':['" + output + "']}",
        text("see"),
        "{'type':'file','url':'" + output + "'}");
    store.classic(
        "msg_1", ASSISTANT, tool("'status':'completed','output':'" + output + "'"), text(output));

    assertThat(store.shown())
        .containsExactly(
            "user: see",
            "context: [file]",
            "tool_call bash: {\"a\":1}",
            "tool_result bash: " + output,
            "assistant: " + output);
  }

  @Test
  void aCursorIntoMessagesThatAreGoneIsStale() throws SQLException {
    store.classic("msg_1", USER, text("one"));
    store.classic("msg_2", USER, text("two"));
    String cursor = control.transcript(SESSION, null, 1).nextCursor().orElseThrow();
    store.sql("DELETE FROM message");

    assertThatThrownBy(() -> control.transcript(SESSION, cursor, 1))
        .isInstanceOfSatisfying(
            SessionControlException.class, e -> assertThat(e.reason()).isEqualTo(Reason.STALE));
  }
}
