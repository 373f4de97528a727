package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.TokenCounts;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The messages of {@code session_message}, in the shapes of both versions. */
class Version2TranscriptTest {
  @AutoClose private final StoredMessages store;

  Version2TranscriptTest(@TempDir Path home) throws SQLException {
    store = new StoredMessages(home, "session_v2");
  }

  private static String tool(String state) {
    return "{'type':'tool','name':'read','id':'c','state':{" + state + "}}";
  }

  @Test
  void whatWasPutInIsContextAndSettingsGiveNothing() throws SQLException {
    store.api("user", "'text':'go','skills':[{'text':'steps'}],'files':[{'name':'a.txt'}]");
    store.api("agent-switched", "'agent':'plan'");
    store.api("model-switched", "'model':{'id':'m'}");
    store.api("location-switched", "'location':{'directory':'/there'}");
    store.api("skill", "'text':'a skill'");
    store.api("system", "'text':'the date'");
    store.api("shell", "'command':'ls','output':{'output':'two'}");
    store.api("shell", "'command':'ls','output':'one'");
    store.api("idle", "'outcome':'succeeded'");

    assertThat(store.shown())
        .containsExactly(
            "context: steps",
            "user: go",
            "context: [file a.txt]",
            "context: Moved to /there",
            "context: a skill",
            "context: the date",
            "context: $ ls\ntwo",
            "context: $ ls\none");
  }

  @Test
  void rowsOfPartsReplaceTheContent() throws SQLException {
    store.api(
        "assistant",
        "'content':[" + text("stale") + "]",
        tool(
            "'status':'completed','input':{},'content':["
                + text("a")
                + ",{'type':'file','mime':'image/png'}]"),
        tool("'status':'completed','input':{},'content':[],'structured':{'lines':1}"),
        tool(
            "'status':'error','input':{},'content':["
                + text("half")
                + "],'error':{'message':'cut'}"),
        tool("'status':'streaming','input':'{pa'"));

    assertThat(store.shown())
        .containsExactly(
            "tool_call read: {}",
            "tool_result read: a",
            "context: [image]",
            "tool_call read: {}",
            "tool_result read: {\"lines\":1}",
            "tool_call read: {}",
            "tool_result read: half\ncut",
            "tool_call read: {pa");
  }

  @Test
  void onlyACompletedCompactionIsOne() throws SQLException {
    store.api("compaction", "'status':'failed','error':{'message':'refused'}");
    store.api("compaction", "'summary':'of version 1','recent':'again'");
    store.api(
        "compaction",
        "'status':'completed','summary':'short','model':{'id':'m'},'tokens':{'input':9,'output':1}");
    store.api("compaction", "'status':'running','summary':'sh'");

    assertThat(store.shown())
        .containsExactly("context: refused", "compaction: of version 1", "compaction: short");
    assertThat(store.entries())
        .extracting(entry -> entry.model().orElse(null), entry -> entry.tokens().orElse(null))
        .endsWith(tuple("m", TokenCounts.of(9L, 1L, null, null)));
  }

  @Test
  void theEndOfATurnShowsAnErrorThatItsMessageDoesNot() throws SQLException {
    store.api("assistant", "'content':[],'error':{'message':'refused'}");
    store.api("idle", "'error':{'message':'refused'}");
    store.api("user", "'text':'again'");
    store.api("idle", "'error':{'message':'no such model'}");

    assertThat(store.shown())
        .containsExactly("context: refused", "user: again", "context: no such model");
  }

  @Test
  void theOrderIsTheSequenceAndAnUndoTakesItsOwnMessage() throws SQLException {
    store.api("user", "'text':'first'");
    store.time--;
    store.api("user", "'text':'second'");
    store.undo("{'messageID':'" + store.api("user", "'text':'undone'") + "'}");
    store.classic("msg_1", "'role':'user'", text("the copy that version 1 keeps"));

    assertThat(store.shown()).containsExactly("user: first", "user: second");
  }

  @Test
  void whatIsDamagedOrUnknownIsNamedAndTheRestIsRead() throws SQLException {
    store.api("user", "torn");
    store.api("poll", "'text':'x'");
    store.api("assistant", "'content':[]", "{torn", "{'type':'video'}", text("last"));

    assertThat(store.shown())
        .satisfiesExactly(
            line -> assertThat(line).contains("Passed over", "msg_999"),
            line -> assertThat(line).contains("unknown type", "poll"),
            line -> assertThat(line).contains("Passed over", "msg_997"),
            line -> assertThat(line).contains("unknown type", "video"),
            line -> assertThat(line).isEqualTo("assistant: last"));
  }
}
